#!/usr/bin/env python3
"""Times padded batches of sentences and of long documents, through C++ and C and beside the
peers, and prints a Markdown table. It installs the peers as run.py does."""

import argparse
import hashlib
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from harness import corpus, install
from harness.client import Worker
from harness.roster import REFERENCE, ROSTER

BATCH_SIZE = 32
MAX_LENGTH = 512
SENTENCE = re.compile(r"[^\s].{19,}?(?:[.!?](?=\s)|[\u3002\uff01\uff1f]|(?=\n\n))", re.DOTALL)
LONGEST_SENTENCE = 400  # In bytes.
DOCUMENT_BYTES = 8192
WARMING_BYTES = 3_000_000
TIMED_BATCHES = {"sentences": 64, "documents": 3}
# Those that run WordPiece or Unigram, as encoders mostly have.
PEERS = ["tokenizers-1", "tokie", "iree", "kitoken", "nanotoken"]

Batches = list[list[bytes]]


def batches_of(text: bytes, kind: str) -> Batches:
    if kind == "documents":
        texts = list(corpus.cut(text, DOCUMENT_BYTES))
    else:
        sentences = (match.encode() for match in SENTENCE.findall(text.decode()))
        texts = [sentence for sentence in sentences if len(sentence) <= LONGEST_SENTENCE]
    starts = range(0, len(texts) - BATCH_SIZE + 1, BATCH_SIZE)
    return [texts[start : start + BATCH_SIZE] for start in starts]


def halves(path: Path, final: bool) -> tuple[bytes, bytes]:
    """The text to warm on, and the text to time. Only a final run sees the last third."""
    blocks = list(corpus.cut(path.read_bytes().replace(b"\0", b" "), DOCUMENT_BYTES, b"\n"))
    aside = len(blocks) * 2 // 3
    tuning, last = corpus.shuffled(blocks[:aside]), corpus.shuffled(blocks[aside:])
    return b"".join(tuning[: aside // 2]), b"".join(last if final else tuning[aside // 2 :])


def workload(path: Path, kind: str, final: bool) -> dict[str, Batches]:
    """No text is in two batches."""
    warming, steady = halves(path, final)
    return {
        "warming": batches_of(corpus.head(warming, WARMING_BYTES), kind),
        "batches": batches_of(steady, kind)[: TIMED_BATCHES[kind]],
    }


def layout_of(program: Path, model: Path) -> dict[str, Any]:
    """The fields of a harness.padding.Layout."""
    lines = subprocess.check_output([program, model]).splitlines()
    (pad_id,), prefix, suffix = (list(map(int, line.split())) for line in lines)
    return {"max_length": MAX_LENGTH, "pad_id": pad_id, "prefix": prefix, "suffix": suffix}


def time_tokload(program: Path, model: Path, way: str, work: dict[str, Batches]) -> dict[str, Any]:
    texts = b"".join(text + b"\0" for batch in work["warming"] + work["batches"] for text in batch)
    numbers = map(str, (BATCH_SIZE, MAX_LENGTH, len(work["warming"])))
    output = subprocess.check_output([program, model, way, *numbers], input=texts)
    seconds, _, ids = output.partition(b"\n")
    return {"seconds": float(seconds), "digest": hashlib.sha1(ids).hexdigest()}


def measure(
    options: argparse.Namespace, workers: dict[str, Worker], model: Path, work: dict[str, Batches]
) -> dict[str, float]:
    """The best microseconds a batch, of each engine whose ids are the reference's."""
    layout = layout_of(options.program, model)
    best: dict[str, float] = {}
    expected = None
    ways = [(REFERENCE, "own"), ("C++", "c++"), ("C", "c")]
    ways += [(name, way) for name in PEERS for way in ("own", "plain")]
    for _ in range(options.rounds):
        exact = {}
        for name, way in ways:
            if name in workers:
                figures = workers[name].run(
                    "padded", model / "tokenizer.json", False, way=way, layout=layout, **work
                )
            else:
                figures = time_tokload(options.program, model, way, work)
            expected = expected or figures["digest"]
            if figures.get("digest") == expected:
                exact[name, way] = figures["seconds"] / len(work["batches"]) * 1e6
                best[name] = min(exact[name, way], best.get(name, float("inf")))
            elif name not in PEERS:
                raise SystemExit(f"{model}: the ids of {name} differ from the reference's")
        # A peer that is far behind another need not run again.
        leader = min((best[name] for name in PEERS if name in best), default=0)
        ways = [key for key, time in exact.items() if key[0] not in PEERS or time < 2 * leader]
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("program", type=Path, help="the built bench_tensors")
    add("--models", type=Path, nargs="+", required=True, help="folders with a tokenizer.json")
    add("--texts", type=Path, nargs="+", required=True, help="UTF-8 files of 2 MB or more")
    add("--final", action="store_true", help="time the text that is otherwise kept aside")
    add("--rounds", type=int, default=3)
    add("--home", type=Path, default=install.HOME, help="holds the peers")
    options = parser.parse_args()

    for name in REFERENCE, *PEERS:
        install.install_package(ROSTER[name], options.home)
    workers = {name: Worker(name, options.home, {}) for name in (REFERENCE, *PEERS)}
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    print("| Cell | C++ | C | tokenizers 0.23 | Lead | Fastest exact peer | Lead |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for model in options.models:
        for text in options.texts:
            for kind in TIMED_BATCHES:
                best = measure(
                    options, workers, model.absolute(), workload(text, kind, options.final)
                )
                print(f"{model.name} {text.stem} {kind}: {best}", file=sys.stderr)
                ours = max(best["C++"], best["C"])
                peer = min(best.keys() - {"C++", "C"}, key=best.__getitem__)
                print(
                    f"| {model.name} {text.stem} {kind} | {best['C++']:,.1f} | {best['C']:,.1f} "
                    f"| {best[REFERENCE]:,.0f} | {best[REFERENCE] / ours:.0f}x "
                    f"| {peer} {best[peer]:,.0f} | {best[peer] / ours:.1f}x |"
                )


if __name__ == "__main__":
    main()
