"""Prints the numbers for a row of kKnown in detail/load/families/known_vocabularies.hpp.

Usage: fingerprint.py FILE FIRST END, where FILE is a tokenizer.json, a GGUF, a rank file or
RWKV's list, and the ids from FIRST up to END are its ordinary tokens.
"""

import ast
import base64
import json
import sys
from pathlib import Path

from gguf import GGUFReader

PRINTABLE = [byte for byte in range(256) if 0x20 < byte < 0x7F or (byte > 0xA0 and byte != 0xAD)]
OTHERS = [byte for byte in range(256) if byte not in PRINTABLE]
ALPHABET = {byte: chr(0x100 + at) for at, byte in enumerate(OTHERS)}


def spellings(path: Path) -> dict[int, str]:
    if path.suffix == ".json":
        vocab = json.loads(path.read_bytes())["model"]["vocab"]
        return {number: token for token, number in vocab.items()}
    if path.suffix == ".gguf":
        return dict(enumerate(GGUFReader(path).fields["tokenizer.ggml.tokens"].contents()))
    if path.name.startswith("rwkv_vocab"):
        tokens = {}
        for line in path.read_bytes().splitlines():
            token = ast.literal_eval(line[line.index(b" ") + 1 : line.rindex(b" ")].decode())
            data = token.encode() if isinstance(token, str) else token
            tokens[int(line.split()[0])] = data.decode("latin-1").translate(ALPHABET)
        return tokens
    rows = map(bytes.split, path.read_bytes().splitlines())
    return {
        int(rank): base64.b64decode(token).decode("latin-1").translate(ALPHABET)
        for token, rank in rows
    }


def fingerprint(data: bytes) -> int:
    value = 0
    for at in range(0, len(data), 8):
        value ^= int.from_bytes(data[at : at + 8], "little")
        value = value * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return value


def main() -> None:
    tokens, first, end = spellings(Path(sys.argv[1])), int(sys.argv[2]), int(sys.argv[3])
    data = "".join(tokens.get(number, "") for number in range(first, end)).encode()
    print(f"{first}, {end}, {len(data)}, 0x{fingerprint(data):016X}")


if __name__ == "__main__":
    main()
