#!/usr/bin/env python3
"""Downloads tokenizers from the Hugging Face Hub, and compares the command with `tokenizers`.

Needs `pip install tokenizers huggingface_hub`. Exits with 77 if the Hub cannot be reached.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import copy
from typing import Any

from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parent.parent
SKIPPED = 77

# Byte-level BPE with and without framing, WordPiece, and Unigram under a charsmap.
MODELS = [
    "openai-community/gpt2",
    "FacebookAI/roberta-base",
    "google-bert/bert-base-uncased",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]


def sample_texts() -> list[str]:
    """Lines in many scripts, and the project's own prose and code, in paragraphs and whole."""
    lines = (ROOT / "tools/record/corpus.txt").read_text(encoding="utf-8").splitlines()
    paths = sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("examples/*.cpp")])
    files = [path.read_text(encoding="utf-8") for path in paths]
    return ["", *lines, *files, *(part for text in files for part in text.split("\n\n"))]


def answers(command: str, verb: str, source: str, lines: list[Any]) -> list[Any]:
    jsonl = "".join(json.dumps(line) + "\n" for line in lines).encode()
    output = subprocess.check_output([command, verb, source, "--jsonl"], input=jsonl)
    return [json.loads(line) for line in output.splitlines()]


def count_differences(command: str, path: str, texts: list[str]) -> int:
    reference = Tokenizer.from_file(path)
    reference.no_truncation()
    reference.no_padding()
    ids = [encoding.ids for encoding in reference.encode_batch(texts)]
    wanted = ids + reference.decode_batch(ids, skip_special_tokens=False)
    # Alone, as the reference reads it: the cache may hold sidecars too.
    with tempfile.TemporaryDirectory() as folder:
        copy(path, folder)
        got = answers(command, "encode", folder, texts) + answers(command, "decode", folder, ids)
    return sum(ours != theirs for ours, theirs in zip(got, wanted, strict=True))


def loads_as_advised(command: str, model: str) -> bool:
    """Whether the line that the command prints for an empty cache fetches all that it needs."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"HF_HUB_CACHE": cache}
        inspect = [command, "inspect", model]
        refusal = subprocess.run(inspect, env=environment, capture_output=True, check=False)
        download = shlex.split(refusal.stderr.decode().splitlines()[-1])
        subprocess.run(download, env=environment, capture_output=True, check=True)
        return subprocess.call(inspect, env=environment, stdout=subprocess.DEVNULL) == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the tokload command to check")
    parser.add_argument("models", nargs="*", default=MODELS, help="ids on the Hub")
    arguments = parser.parse_args()

    texts = sample_texts()
    failed = False
    for model in arguments.models:
        try:
            path = hf_hub_download(model, "tokenizer.json")
        except LocalEntryNotFoundError as error:
            print(f"{model}: {error}")
            return 1 if failed else SKIPPED
        differences = count_differences(arguments.command, path, texts)
        print(f"{model}: {differences} differences in encoding and decoding {len(texts)} texts")
        failed |= differences != 0
    loads = loads_as_advised(arguments.command, arguments.models[0])
    print(f"{arguments.models[0]}: {'loads' if loads else 'fails'} after the advised download")
    return 1 if failed or not loads else 0


if __name__ == "__main__":
    sys.exit(main())
