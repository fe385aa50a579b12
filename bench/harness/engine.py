"""What the benchmark needs from a tokenizer library."""

import ctypes
import itertools
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

Array = Any  # A one-dimensional numpy array.


class UnsupportedError(Exception):
    """The library has no way to run this model."""


class Engine:
    """A loaded tokenizer. The constructor, `encode`, `encode_one` and `decode` are timed.

    The other methods convert to and from whatever those calls take and give fastest. Special
    tokens are matched in the text and kept in decoding, and none is added.
    """

    modules: tuple[str, ...] = ()
    threads = 1  # How many a call may use.

    @classmethod
    def start(cls) -> None:
        """Brings the library into the process."""
        for module in cls.modules:
            __import__(module)

    def __init__(self, path: Path) -> None:
        raise NotImplementedError

    def encode_input(self, documents: list[bytes]) -> Any:
        texts = [document.decode() for document in documents]
        # A string keeps its UTF-8 form once asked for it, which takes that work out of the timing.
        as_utf8 = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object)(
            ("PyUnicode_AsUTF8", ctypes.pythonapi)
        )
        for text in itertools.filterfalse(str.isascii, texts):
            as_utf8(text)
        return texts

    def encode(self, batch: Any) -> Any:
        raise NotImplementedError

    def encode_one(self, batch: Any) -> Any:
        """For a batch of one document."""
        return self.encode(batch)

    def encode_one_output(self, output: Any) -> Array:
        return self.encode_output(output)[0]

    def list_encoder(self) -> Callable[[str], list[int]]:
        """The fastest way from one str to a list of ids."""
        raise UnsupportedError("it gives no lists")

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        """All ids in a row, and how many each document has."""
        return flatten(output)

    def decode_input(self, documents: list[Array]) -> Any:
        return [ids.tolist() for ids in documents]

    def decode(self, batch: Any) -> Any:
        raise NotImplementedError

    def decode_output(self, output: Any) -> bytes:
        return b"".join(text.encode() if isinstance(text, str) else text for text in output)

    def other_calls(self, text: str, ids: list[int]) -> dict[str, Callable[[], object]]:
        """One call of each kind whose first use may build something."""
        raise UnsupportedError("its first calls are not timed")


def flatten(documents: Iterable[Sequence[int]]) -> tuple[Array, Array]:
    rows = [np.asarray(ids, np.uint32) for ids in documents]
    return np.concatenate(rows), np.array([len(row) for row in rows])
