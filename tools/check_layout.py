#!/usr/bin/env python3
"""Checks what docs/architecture.md says of the tree: includes point one way, each test is named
for its header, and the files that the page names exist."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = ROOT / "include/tokload"
DETAIL = HEADERS / "detail"

# Each may include itself, those after it, and api/.
LAYERS = [
    *("c_api", "mend", "chat", "definitions", "write", "load", "build", "encode", "decode"),
    *("vocabulary", "stages", "spec", "regex", "unicode", "support"),
]
# What public types are made of, and so all that api/ may include of detail/.
UNDER_THE_API = {"support/hints.hpp", "decode/stream_state.hpp"}
# Folders of tests whose subject is no header.
OTHER_TESTS = {"adapters", "cli", "java"}


def included_details(header: Path) -> list[str]:
    return re.findall(r'#include "tokload/detail/(.+)"', header.read_text(encoding="ascii"))


def include_faults() -> Iterator[str]:
    for header in sorted(HEADERS.glob("api/*.hpp")):
        for name in set(included_details(header)) - UNDER_THE_API:
            yield f"api/{header.name} includes detail/{name}"
    for header in sorted(DETAIL.rglob("*.hpp")):
        own = header.relative_to(DETAIL)
        for name in included_details(header):
            if LAYERS.index(Path(name).parts[0]) < LAYERS.index(own.parts[0]):
                yield f"detail/{own} includes detail/{name}, which is above it"


def test_faults() -> Iterator[str]:
    for test in sorted(ROOT.glob("tests/**/*_test.cpp")):
        own = test.relative_to(ROOT / "tests")
        # A header with several files of tests has a folder of its name.
        names = [str(own).removesuffix("_test.cpp"), str(own.parent)]
        headers = [folder / f"{name}.hpp" for name in names for folder in (DETAIL, HEADERS)]
        if not any(map(Path.exists, headers)) and own.parts[0] not in OTHER_TESTS:
            yield f"tests/{own} is named for no header"


def page_faults() -> Iterator[str]:
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    for name in re.findall(r"`([\w/]+(?:\.hpp|\.py|/))`", page):
        if not any((folder / name).exists() for folder in (DETAIL, HEADERS, ROOT)):
            yield f"docs/architecture.md names {name}, which does not exist"


if __name__ == "__main__":
    sys.exit("\n".join([*include_faults(), *test_faults(), *page_faults()]) or None)
