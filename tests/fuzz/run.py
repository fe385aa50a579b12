#!/usr/bin/env python3
"""Runs the fuzz targets, with seeds made from tests/fixtures.

    cmake --preset fuzz && cmake --build --preset fuzz
    tests/fuzz/run.py build-fuzz/bin/tokload_fuzz --seconds 600 [TARGET...]

The corpus, the logs and any failing input are kept in a folder beside the program. To run one
input again: TOKLOAD_FUZZ_TARGET=regex build-fuzz/bin/tokload_fuzz FILE
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
TEXT = "I'LL pay 12345 \u20ac,  cafe\u0301s\r\n\n \u4e2d\u6587 \ufb01 \uff21\U0001f600  "


def joined(*parts: str | bytes) -> bytes:
    return b"\n@@\n".join(part.encode() if isinstance(part, str) else part for part in parts)


def read_json(name: str) -> Any:
    return json.loads((FIXTURES / name).read_bytes())


def shrunk(path: Path) -> bytes:
    """A file with few tokens, so that most changes fall on its structure."""
    try:
        root = json.loads(path.read_bytes())
    except ValueError:
        return path.read_bytes()
    model = root.get("model", {})
    vocab = model.get("vocab", root.get("vocab"))
    if isinstance(vocab, dict):
        merges = model["merges"] = model.get("merges", [])[:4]
        pairs = [merge.split(" ") if isinstance(merge, str) else merge for merge in merges]
        kept = {*list(vocab)[:6], *"the", *(t for pair in pairs for t in (*pair, "".join(pair)))}
        kept |= {pair[0] + pair[1].removeprefix("##") for pair in pairs}
        model["vocab"] = {token: at for at, token in enumerate(t for t in vocab if t in kept)}
    elif isinstance(vocab, list) and model:
        model["vocab"] = vocab[:12]
    text = json.dumps(root, ensure_ascii=False, separators=(",", ":"))
    return text.encode(errors="backslashreplace")  # Half of a surrogate pair stays an escape.


def folders(*names: str) -> Iterator[bytes]:
    for folder in sorted({path.parent for name in names for path in FIXTURES.rglob(name)}):
        files = [p for p in sorted(folder.iterdir()) if p.stem not in ("case", "texts", "shapes")]
        parts = [part for path in files for part in (path.name.encode(), shrunk(path))]
        yield joined("", *parts)
        if "tokenizer.json" not in names:
            yield joined("gpt-2", *parts)


def files(*names: str) -> Iterator[bytes]:
    return (path.read_bytes() for name in names for path in sorted(FIXTURES.rglob(name)))


def patterns() -> Iterator[bytes]:
    for text, rows in read_json("patterns.json")["oniguruma"].items():
        yield from (joined(row["pattern"], text) for row in rows)


def templates() -> Iterator[bytes]:
    request = read_json("chat/language_request.json")
    for line in (FIXTURES / "chat/language.txt").read_text(encoding="utf-8").splitlines():
        used = {key: value for key, value in request.items() if re.search(rf"\b{key}\b", line)}
        yield joined(line.replace("<LF>", "\n"), json.dumps({"messages": [{}], **used}))
    template = read_json("chat/tokenizer/tokenizer_config.json")["chat_template"][0]["template"]
    yield from (joined(template, request) for request in read_json("chat/requests.json"))


def replies() -> Iterator[bytes]:
    syntaxes = read_json("reply/turns.json")["syntaxes"]
    for syntax in syntaxes.values():
        yield from (joined(syntax["template"], "", output) for output in syntax["outputs"])
    for row in read_json("reply/described.json"):
        template = syntaxes["keyed"]["template"]
        yield from (joined(template, row["template"], output) for output in row["parsed"])


# For each target, the longest input and the seeds.
TARGETS: dict[str, tuple[int, Callable[[], Iterator[bytes]]]] = {
    "json": (4096, lambda: folders("tokenizer.json")),
    "text": (28000, lambda: folders("vocab.*", "tekken.json", "t[io]k*.model", "sentencepiece.*")),
    "protobuf": (8192, lambda: files("spiece.model", "sentencepiece.bpe.model")),
    "gguf": (12288, lambda: files("*.gguf")),
    "compiled": (16384, lambda: files("*.tokload")),
    "charsmap": (2048, lambda: (joined(TEXT, stored) for stored in files("charsmap.bin"))),
    "regex": (256, patterns),
    "template": (1536, templates),
    "reply": (2048, replies),
    "fast-paths": (400, lambda: (bytes([choice]) + TEXT.encode() for choice in range(64))),
}


def run(program: Path, target: str, seconds: int, options: list[str]) -> bool:
    longest, seeds = TARGETS[target]
    folder = program.parent / "fuzz" / target
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    command = [str(program), "corpus", f"-max_len={longest}", f"-max_total_time={seconds}"]
    with (folder / "log").open("wb") as log:
        status = subprocess.call(
            [*command, "-print_final_stats=1", *options],
            cwd=folder,
            env={**os.environ, "TOKLOAD_FUZZ_TARGET": target},
            stderr=log,
        )
    report = (folder / "log").read_text(errors="replace")
    counts = re.findall(r"number_of_executed_units: (\d+)", report)
    print(f"{target}: {counts[0]} inputs" if status == 0 else f"{report[-8000:]}\n{target}: FAILED")
    return status == 0


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program", type=Path)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--option", action="append", default=[], help="for libFuzzer")
    args = parser.parse_intermixed_args()
    with ThreadPoolExecutor(args.jobs) as pool:
        program = args.program.resolve()
        passed = list(
            pool.map(lambda name: run(program, name, args.seconds, args.option), args.targets)
        )
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
