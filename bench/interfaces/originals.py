#!/usr/bin/env python3
"""Nanoseconds a call to encode in ExecuTorch's HFTokenizer, and in the Rust library that
tokenizers-cpp wraps. Both are called from Python, which adds a little.

    originals.py TOKENIZER_JSON TEXT_FILE
"""

import sys
import time
from collections.abc import Callable, Sized
from pathlib import Path

from pytorch_tokenizers import CppHFTokenizer
from tokenizers import Tokenizer


def measure(name: str, text: str, size: int, encode: Callable[[str], Sized]) -> None:
    parts = [text[at : at + size] for at in range(0, len(text) - size, size)]
    rounds = []
    for _ in range(3):
        start = time.perf_counter_ns()
        for part in parts:
            encode(part)
        rounds.append(time.perf_counter_ns() - start)
    print(f"{name:22} {size:4} bytes {min(rounds) / len(parts):8.0f} ns")


def main() -> None:
    source, text = sys.argv[1], Path(sys.argv[2]).read_text(encoding="utf-8")[: 1 << 18]
    rust, executorch = Tokenizer.from_file(source), CppHFTokenizer()
    executorch.load(source)
    for size in (4096, 50):
        measure("tokenizers", text, size, lambda it: rust.encode(it, add_special_tokens=False))
        measure("HFTokenizer", text, size, lambda it: executorch.encode(it, 1, 0))


if __name__ == "__main__":
    main()
