#!/usr/bin/env python3
"""Times `tokenizer(text)` of transformers on new texts of 4 KiB: as it is, with fastokens' patch
and with tokload's. Prints a Markdown table. Needs those three packages."""

import argparse
import contextlib
import io
import math
import os
import time
from pathlib import Path
from typing import Any

import fastokens
import transformers
from harness import corpus

import tokload

TEXT_BYTES = 4096
WARMING_TEXTS = 100
ROUNDS = 5
TEXTS_IN_ROUND = 20


def load(model: str) -> Any:
    return transformers.AutoTokenizer.from_pretrained(model)


def load_with_fastokens(model: str) -> Any:
    """None if it cannot. The tokenizer keeps its backend when the patch is undone."""
    with contextlib.redirect_stdout(io.StringIO()):
        fastokens.patch_transformers()
    try:
        return load(model)
    except Exception:
        return None
    finally:
        fastokens.unpatch_transformers()


def load_all(model: str) -> dict[str, Any]:
    tokload.unpatch_transformers()
    tokenizers = {"plain": load(model), "fastokens": load_with_fastokens(model)}
    tokload.patch_transformers()
    tokenizers["tokload"] = load(model)
    if reason := tokload.fallback_reason(tokenizers["tokload"]):
        raise SystemExit(f"{model} does not run on tokload: {reason}")
    return {name: each for name, each in tokenizers.items() if each is not None}


def microseconds(tokenizers: dict[str, Any], path: Path) -> dict[str, float]:
    """For a call in the best round. They take turns, and none sees a text twice."""
    pieces = corpus.shuffled(list(corpus.cut(path.read_bytes(), TEXT_BYTES)))
    if len(pieces) < WARMING_TEXTS + ROUNDS * TEXTS_IN_ROUND:
        raise SystemExit(f"{path}: too short to time")
    texts = (piece.decode() for piece in pieces)
    best = dict.fromkeys(tokenizers, math.inf)
    for at, count in enumerate([WARMING_TEXTS] + [TEXTS_IN_ROUND] * ROUNDS):
        batch = [next(texts) for _ in range(count)]
        ids = {}
        for name, tokenizer in tokenizers.items():
            start = time.perf_counter()
            ids[name] = [tokenizer(text)["input_ids"] for text in batch]
            if at != 0:
                best[name] = min(best[name], (time.perf_counter() - start) * 1e6 / count)
            if ids[name] != ids["plain"]:
                raise SystemExit(f"{path}: {name} gives other ids")
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", required=True, help="folders, or names on the Hub")
    parser.add_argument("--texts", nargs="+", required=True, type=Path)
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"  # Its pool only slows a single text.
    print("| Cell | Patched | Unpatched | Lead | With fastokens | Lead |")
    print("| --- " * 6 + "|")
    for model in args.models:
        tokenizers = load_all(model)
        for path in args.texts:
            times = microseconds(tokenizers, path)
            ours = times["tokload"]
            others = (
                f"{times[name]:,.0f} | {times[name] / ours:.1f}x" if name in times else "cannot | "
                for name in ("plain", "fastokens")
            )
            print(
                f"| {Path(model).name} {path.stem} | {ours:.0f} | {' | '.join(others)} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
