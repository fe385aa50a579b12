#!/usr/bin/env python3
"""Times `tokload pack` beside a Python script on `tokenizers`, from start to finish, on all cores.

Prints a row of a Markdown table for each model: the seconds of each, their ratio, and the documents
in which `pack` kept a tag as text. It fails if any other document's ids differ.
It needs numpy and tokenizers.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

# The quickest script that we could write: batches, no offsets, and no list of all ids.
SCRIPT = """
import itertools, json, sys
import numpy as np
from tokenizers import Tokenizer

model, dataset, output, dtype, opening, closing = sys.argv[1:]
opening, closing = json.loads(opening), json.loads(closing)
tokenizer = Tokenizer.from_file(model + "/tokenizer.json")
tokenizer.no_truncation()
tokenizer.no_padding()
tokenizer.encode_special_tokens = True
arrays, sizes = [], []
with open(dataset, "rb") as file:
    while lines := file.readlines(1 << 22):
        texts = [json.loads(line)["text"] for line in lines]
        batch = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        documents = [opening + each.ids + closing for each in batch]
        sizes += map(len, documents)
        arrays.append(np.fromiter(itertools.chain.from_iterable(documents), dtype))
np.save(output + ".npy", np.concatenate(arrays))
np.save(output + ".ends.npy", np.cumsum(sizes))
"""


def write_dataset(path: Path, texts: list[Path], megabytes: int, characters: int) -> None:
    """Takes each text once, in order, until the dataset has its size."""
    with path.open("w", encoding="utf-8") as file:
        for source in texts:
            text = source.read_text(encoding="utf-8")
            for at in range(0, len(text), characters):
                row = {"id": at, "source": source.name, "text": text[at : at + characters]}
                file.write(json.dumps(row, ensure_ascii=False) + "\n")
                if file.tell() >= megabytes * 1_000_000:
                    return


def best_seconds(command: list[str], runs: int, output: Path) -> float:
    times = []
    for _ in range(runs):
        for old in output.parent.glob(output.name + ".*npy"):
            old.unlink()
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def documents_in(output: Path) -> list[np.ndarray]:
    ids, ends = (np.load(f"{output}{end}", mmap_mode="r") for end in (".npy", ".ends.npy"))
    return list(np.split(ids, ends))


def compare(tokload: str, model: Path, dataset: Path, runs: int) -> str:
    ours, theirs = dataset.with_name("ours"), dataset.with_name("theirs")
    seconds = best_seconds(
        [tokload, "pack", str(model), str(dataset), "-o", f"{ours}.npy"], runs, ours
    )

    info = json.loads(subprocess.check_output([tokload, "inspect", str(model), "--json"]))
    eos = int(np.load(f"{ours}.npy", mmap_mode="r")[-1])
    opening, closing = (
        [id for id in info[key] if id != eos] for key in ("prefix_ids", "suffix_ids")
    )
    dtype = np.min_scalar_type(info["vocab_size"] - 1).name
    arguments = [model, dataset, theirs, dtype, opening, [*closing, eos]]
    script_seconds = best_seconds(
        [sys.executable, "-c", SCRIPT, *map(str, arguments)], runs, theirs
    )

    # The reference lets text become an added token that is markup but not special, such as <think>.
    added = json.loads((model / "tokenizer.json").read_bytes())["added_tokens"]
    tags = [token["id"] for token in added if not token["special"] and token["content"][0] == "<"]
    pairs = zip(documents_in(ours), documents_in(theirs), strict=True)
    differing = [wanted for got, wanted in pairs if not np.array_equal(got, wanted)]
    if not all(np.isin(wanted, tags).any() for wanted in differing):
        sys.exit(f"{model.name}: the ids differ")
    times = f"{seconds:.3f} | {script_seconds:.2f} | {script_seconds / seconds:.1f}x"
    return f"| {model.name} | {times} | {len(differing)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokload", default="build/bin/tokload")
    parser.add_argument("--models", type=Path, nargs="+", required=True, help="folders")
    parser.add_argument("--texts", type=Path, nargs="+", required=True)
    parser.add_argument("--megabytes", type=int, default=30)
    parser.add_argument("--characters", type=int, default=4000, help="in a document")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        dataset = Path(folder, "dataset.jsonl")
        write_dataset(dataset, options.texts, options.megabytes, options.characters)
        print(f"{dataset.stat().st_size / 1e6:.1f} MB, {os.cpu_count()} cores")
        for model in options.models:
            print(compare(options.tokload, model, dataset, options.runs), flush=True)


if __name__ == "__main__":
    main()
