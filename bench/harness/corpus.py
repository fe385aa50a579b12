"""Cuts a text into the documents that are timed."""

import random
from collections.abc import Iterator
from pathlib import Path

from harness.states import State

SHORT_BYTES = 256 * 1024
BLOCK_BYTES = 4096


def cut(text: bytes, size: int, after: bytes = b" ") -> Iterator[bytes]:
    """Pieces of at most `size` bytes, which end with `after` if their last quarter has one."""
    start = 0
    while start + size < len(text):
        end = text.rfind(after, start + size * 3 // 4, start + size) + 1 or start + size
        while text[end] & 0xC0 == 0x80:
            end -= 1
        yield text[start:end]
        start = end
    if start < len(text):
        yield text[start:]


def shuffled(blocks: list[bytes]) -> list[bytes]:
    return random.Random(0).sample(blocks, len(blocks))


def head(text: bytes, size: int) -> bytes:
    return next(cut(text, size), b"")


def documents(path: Path, state: State, short: bool) -> list[bytes]:
    """No byte of the text is in two of them. A `short` list, for slow engines, stops early.

    They are shuffled, so that each part of a file with several sources has the same mix.
    """
    blocks = list(cut(path.read_bytes(), max(state.document_bytes, BLOCK_BYTES), b"\n"))
    room = SHORT_BYTES if short else state.most_bytes or sum(map(len, blocks))
    chosen: list[bytes] = []
    for block in shuffled(blocks[:-1]) + blocks[-1:]:
        if room < BLOCK_BYTES and chosen:
            break
        chosen += cut(part := head(block, room), state.document_bytes)
        room -= len(part)
    return chosen
