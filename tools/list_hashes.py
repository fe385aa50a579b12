"""Prints the numbers for a row of kPublishedLists in detail/load/families/published_lists.hpp.

Usage: list_hashes.py FILE FIRST END, where FILE is a vocab.txt or anything that fingerprint.py
reads, and the ids from FIRST up to END are the list's own tokens.
"""

import sys
from pathlib import Path

from fingerprint import fingerprint, spellings


def main() -> None:
    path, first, end = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
    if path.name == "vocab.txt":
        tokens = {
            at: line.rstrip().decode() for at, line in enumerate(path.read_bytes().split(b"\n"))
        }
    else:
        tokens = spellings(path)
    marks = [first + (128 << step) for step in range(16) if first + (128 << step) <= end]
    starts = ("".join(tokens.get(at, "") for at in range(first, mark)).encode() for mark in marks)
    hashes = ", ".join(f"0x{fingerprint(start) % 2**32:08X}" for start in starts)
    print(f"{first}, {end}, {{{hashes}}}")


if __name__ == "__main__":
    main()
