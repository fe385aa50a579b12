#!/usr/bin/env python3
"""Has `tokenizers` 1.0 save each tokenizer.json again, and compares the command with it on that.

Ids and decoded text must agree for the saved file, for the same file labelled as version 1.0, and
for its compiled form. It must also convert to JSON. Needs `pip install tokenizers==1.0.1`.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

AWKWARD = [
    *(" ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u3000", "\u2581", "\0", "\u200d", "\ufeff"),
    *("a", "The", "it's", "I'LL", "12345", "3.14", "--", "...", "_", "\u00df", "\u0130", "\ufb01"),
    *("e\u0323\u0302", "\uff21", "\u32ff", "\u2e43", "\u0897", "\u00b2", "\u0120", "\U0001f980"),
    *("\u4eca\u5929", "\u3002", "\ud55c", "\u1112\u1161", "\u0915\u094d\u0937", "\u0645\u0627"),
]


def natural_texts(folder: Path) -> list[str]:
    texts = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.txt"))]
    return [text[at : at + 3000] for text in texts for at in range(0, len(text), len(text) // 12)]


def awkward_texts(added: list[str]) -> list[str]:
    """Mixtures of awkward parts and added tokens, and then the characters of the first planes."""
    choose = random.Random(1)
    parts = AWKWARD + choose.sample(added, min(len(added), 12))
    mixtures = ["".join(choose.choices(parts, k=choose.randrange(12))) for _ in range(1000)]
    codes = [*range(0x3400), *range(0xA000, 0xAC00), *range(0xF900, 0x20000)]
    rows = (codes[at : at + 64] for at in range(0, len(codes), 64))
    return mixtures + [" ".join(f"a{chr(code)}b" for code in row) for row in rows]


def run(command: list[Any], inputs: list[Any]) -> list[Any]:
    lines = "".join(json.dumps(each) + "\n" for each in inputs).encode()
    done = subprocess.run(command, input=lines, capture_output=True, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def faults_of(tokload: Path, tokenizer: Any, natural: list[str], folder: Path) -> list[str]:
    saved, relabelled, compiled = (folder / name for name in ("2.0", "1.0", "compiled"))
    tokenizer.save(saved, pretty=False)
    relabelled.write_bytes(saved.read_bytes().replace(b'"2.0"', b'"1.0"', 1))
    for target, output in (("compiled", compiled), ("json", folder / "json" / "tokenizer.json")):
        output.parent.mkdir(exist_ok=True)
        command: list[Any] = [tokload, "convert", saved, "--to", target, "-o", output]
        subprocess.run(command, capture_output=True, check=True)

    reference = Tokenizer.from_file(saved).compile()
    texts = natural + awkward_texts([token.content for token in reference.added_tokens.values()])
    ids = [list(reference.encode(text, padding=None, truncation=None).ids) for text in texts]
    decoded = [reference.decode(each, skip_special_tokens=False) if each else "" for each in ids]
    faults = []
    for path in (saved, relabelled, compiled):
        for verb, inputs, expected in (("encode", texts, ids), ("decode", ids, decoded)):
            rows = zip(texts, run([tokload, verb, path, "--jsonl"], inputs), expected, strict=True)
            if wrong := [text for text, ours, theirs in rows if ours != theirs]:
                example = ascii(min(wrong, key=len))[:200]
                faults.append(f"{verb} of {path.name} differs on {len(wrong)}, such as {example}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokload", type=Path, help="the command")
    parser.add_argument("texts", type=Path, help="a folder of .txt files")
    parser.add_argument("files", type=Path, nargs="+", help="tokenizer.json files")
    arguments = parser.parse_args()
    natural = natural_texts(arguments.texts)
    failed = False
    for path in arguments.files:
        try:
            tokenizer = Tokenizer.from_file(path)
            tokenizer.compile()
        except Exception as error:  # The reference raises nothing more specific
            print(f"{path}: tokenizers refuses it: {error}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            try:
                faults = faults_of(arguments.tokload, tokenizer, natural, Path(folder))
            except subprocess.CalledProcessError as error:
                faults = [error.stderr.decode()]
        print(f"{path}: {'; '.join(faults) or 'same'}", flush=True)
        failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
