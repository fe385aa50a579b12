"""tokload, through its Python package."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness.engine import Array, Engine


class Tokload(Engine):
    modules = ("tokload",)

    def __init__(self, path: Path) -> None:
        load = sys.modules["tokload"].Tokenizer.load
        self.tokenizer = load(path, map_files=path.stem == "mapped")

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_flat(batch, add_special=False, threads=self.threads)

    def encode_one(self, batch: Any) -> Any:
        return self.tokenizer.encode_array(batch[0], add_special=False, threads=self.threads)

    def encode_one_output(self, output: Any) -> Array:
        return output

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return output[0], np.diff(output[1], prepend=0)

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text, add_special=False)

    def decode_input(self, documents: list[Array]) -> Any:
        return [ids.astype(np.int32) for ids in documents]

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode_bytes(ids) for ids in batch]

    def other_calls(self, text: str, ids: list[int]) -> dict[str, Callable[[], object]]:
        stream = sys.modules["tokload"].DecodeStream
        return {
            "offsets": lambda: self.tokenizer.encode_full(text).offsets,
            "decode": lambda: self.tokenizer.decode(ids),
            "stream": lambda: stream(self.tokenizer).push(ids[0]),
            "token_to_id": lambda: self.tokenizer.token_to_id("the"),
        }
