#!/usr/bin/env python3
"""Prints every cell of a run. With --write, puts its summary tables into README.md and
docs/performance.md, and its chart into docs/encode.svg."""

import argparse
import re
from pathlib import Path

from harness import chart, tables
from harness.install import ROOT
from harness.results import Results

MARKED = re.compile(r"(<!-- table: ([a-z ]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the JSON that run.py wrote")
    parser.add_argument("--write", action="store_true", help="rewrite the docs")
    options = parser.parse_args()
    results = Results.read(options.results)
    if not options.write:
        print(tables.everything(results))
        return

    def fill(marked: re.Match[str]) -> str:
        table = tables.SUMMARIES[marked[2]](results) or "Nothing to show in this run."
        return f"{marked[1]}\n{table}\n\n{marked[3]}"

    (ROOT / "docs" / "encode.svg").write_text(chart.draw(results), encoding="utf-8")
    for page in ROOT / "README.md", ROOT / "docs" / "performance.md":
        page.write_text(MARKED.sub(fill, page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
