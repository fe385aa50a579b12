"""The peers' ways to a padded batch."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness import peers
from harness.engine import Array, Engine, UnsupportedError


@dataclass(frozen=True)
class Layout:
    max_length: int
    pad_id: int
    prefix: list[int]
    suffix: list[int]


@dataclass(frozen=True)
class Way:
    encode: Callable[[Any], Any]  # Only this is timed.
    ids: Callable[[Any], Array]  # The rectangle of ids, from what `encode` gave.


def plain_way(engine: Engine, layout: Layout) -> Way:
    """The peer's fastest call for whole texts. Cutting, framing and padding cost it nothing."""

    def ids(output: Any) -> Array:
        flat, counts = engine.encode_output(output)
        room = layout.max_length - len(layout.prefix) - len(layout.suffix)
        texts = np.split(flat, np.cumsum(counts.astype(np.int64))[:-1])
        rows = [[*layout.prefix, *text[:room], *layout.suffix] for text in texts]
        columns = max(map(len, rows))
        return np.array([row + [layout.pad_id] * (columns - len(row)) for row in rows])

    return Way(engine.encode, ids)


def own_way(engine: Engine, layout: Layout) -> Way:
    """The peer's own truncation and padding. Making arrays of its results costs it nothing."""

    def ids(encodings: Any) -> Array:
        return np.array([encoding.ids for encoding in encodings])

    length, pad_id = layout.max_length, layout.pad_id
    if isinstance(engine, peers.Tokenizers | peers.Tokie):
        tokenizer = engine.tokenizer
        tokenizer.enable_truncation(length)
        tokenizer.enable_padding(pad_id=pad_id)
        return Way(getattr(tokenizer, "encode_batch_fast", tokenizer.encode_batch), ids)
    if isinstance(engine, peers.Tokenizers1):
        module, encode = sys.modules["tokenizers"], engine.tokenizer.encode_batch
        options = {
            "padding": module.Padding(pad_id=pad_id),
            "truncation": module.Truncation(length),
        }
        return Way(lambda batch: encode(batch, **options), ids)
    if isinstance(engine, peers.Nanotoken):
        encode = engine.tokenizer.encode_batch_padded
        options = {"max_length": length, "truncation": True, "padding": "longest", "pad_id": pad_id}
        return Way(
            lambda batch: encode(batch, parallel=False, **options),
            lambda tensors: tensors["input_ids"],
        )
    raise UnsupportedError("it does not pad")


WAYS = {"own": own_way, "plain": plain_way}
