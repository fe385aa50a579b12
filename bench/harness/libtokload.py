"""tokload, through the batch calls of its C interface."""

import ctypes
import os
from ctypes import c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from harness.engine import Array, Engine

# Room in the output buffers, which are allocated inside the timed call as the peers' are.
IDS_PER_BYTE = 2
BYTES_PER_ID = 16


class EncodeOptions(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("no_add_special", c_size_t),
        ("no_parse_special", c_size_t),
        ("continues", c_size_t),
        ("max_tokens", c_size_t),
        ("threads", c_size_t),
        ("executor", c_void_p),
        ("executor_context", c_void_p),
        ("markup", c_char_p),
        ("markup_size", c_size_t),
    )


def address(array: Array) -> c_void_p:
    return c_void_p(array.__array_interface__["data"][0])


class Tokload(Engine):
    library: ClassVar[ctypes.CDLL]

    @classmethod
    def start(cls) -> None:
        cls.library = ctypes.CDLL(os.environ["BENCH_LIBTOKLOAD"])
        cls.library.tokload_last_error.restype = c_char_p

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.tokload_last_error().decode())

    def __init__(self, path: Path) -> None:
        self.handle = c_void_p()
        options = EncodeOptions(ctypes.sizeof(EncodeOptions), True, threads=self.threads)
        self.options = ctypes.byref(options)
        self.check(self.library.tokload_load(bytes(path), None, ctypes.byref(self.handle)))

    def encode_input(self, documents: list[bytes]) -> Any:
        joined = np.frombuffer(b"".join(documents), np.uint8)
        texts = np.empty((len(documents), 2), np.uintp)
        texts[:, 1] = [len(document) for document in documents]
        texts[:, 0] = np.cumsum(texts[:, 1]) - texts[:, 1] + address(joined).value
        return texts, joined

    def encode(self, batch: Any) -> Any:
        texts, joined = batch
        ids = np.empty(IDS_PER_BYTE * len(joined), np.uint32)
        ends = np.empty(len(texts), np.uintp)
        self.check(
            self.library.tokload_encode_batch(
                self.handle,
                address(texts),
                c_size_t(len(texts)),
                self.options,
                address(ids),
                c_size_t(len(ids)),
                address(ends),
            )
        )
        return ids, ends

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        ids, ends = output
        return ids[: ends[-1]], np.diff(ends.astype(np.int64), prepend=0)

    def decode_input(self, documents: list[Array]) -> Any:
        return np.concatenate(documents), np.cumsum([len(ids) for ids in documents], dtype=np.uintp)

    def decode(self, batch: Any) -> Any:
        ids, id_ends = batch
        text = np.empty(BYTES_PER_ID * len(ids), np.uint8)
        ends = np.empty(len(id_ends), np.uintp)
        self.check(
            self.library.tokload_decode_batch(
                self.handle,
                address(ids),
                address(id_ends),
                c_size_t(len(id_ends)),
                None,
                address(text),
                c_size_t(len(text)),
                address(ends),
            )
        )
        return text[: ends[-1]]

    def decode_output(self, output: Any) -> bytes:
        return bytes(output.tobytes())
