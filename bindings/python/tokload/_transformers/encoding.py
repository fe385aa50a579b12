"""Stands in for `tokenizers.Encoding`, which cannot be filled in later."""

import copy
import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from tokenizers import Encoding

from .. import _core
from .._errors import Error
from .batch import Batch

LOOK_UPS = (
    *("token_to_chars", "token_to_word", "token_to_sequence", "char_to_token", "char_to_word"),
    *("word_to_tokens", "word_to_chars"),
)
CHANGING_METHODS = ("pad", "truncate", "set_sequence_id", "__setstate__")


class _FromTokload:
    """A field that tokload gives, unless the encoding has been changed or tokload fails."""

    def __init__(self, read: Callable[["LazyEncoding"], Any]) -> None:
        self._read = read

    def __get__(self, encoding: "LazyEncoding", owner: type) -> Any:
        if encoding._changed is None:
            try:
                return self._read(encoding)
            except (Error, NotImplementedError):
                pass
        return getattr(encoding._original(), self._read.__name__)


class LazyEncoding:
    """A row of a Batch, or from `window` 1 on, one of that row's overflowing windows.

    Whatever is not defined here, or raises NotImplementedError, is answered by the Encoding that
    `tokenizers` makes for the same call. A copy or a pickle is such an Encoding too.
    """

    _changed: Any = None  # An Encoding of its own, once a method has been asked to change it.

    def __init__(self, batch: Batch, row: int, window: int = 0) -> None:
        self._batch = batch
        self._row = row
        self._window = window

    @_FromTokload
    def ids(self) -> list[int]:
        return self._batch.pad(self._unpadded_ids().copy(), self._batch.pad_id)

    @_FromTokload
    def type_ids(self) -> list[int]:
        if self._window:
            types = self._details().type_ids
        elif self._batch.type_ids is None:
            types = [0] * len(self._unpadded_ids())
        else:
            types = self._batch.type_ids[self._row].copy()
        return self._batch.pad(types, self._batch.pad_type_id)

    @_FromTokload
    def attention_mask(self) -> list[int]:
        return self._batch.pad([1] * len(self._unpadded_ids()), 0)

    @_FromTokload
    def special_tokens_mask(self) -> list[int]:
        return self._batch.pad(self._details().special_tokens_mask, 1)

    @_FromTokload
    def offsets(self) -> list[tuple[int, int]]:
        return self._batch.pad(self._details().offsets, (0, 0))

    @_FromTokload
    def word_ids(self) -> list[int | None]:
        return self._batch.pad(self._details().word_ids, None)

    @_FromTokload
    def sequence_ids(self) -> list[int | None]:
        if not self._batch.engine.framing.numbers_sequences:
            raise NotImplementedError
        return self._batch.pad(self._details().sequence_ids, None)

    @_FromTokload
    def n_sequences(self) -> int:
        if self._window and not self._batch.engine.framing.numbers_sequences:
            raise NotImplementedError
        return 2 if isinstance(self._batch.inputs[self._row], tuple) else 1

    @_FromTokload
    def tokens(self) -> list[str | None]:
        engine, ids = self._batch.engine, self._unpadded_ids()
        if not engine.respelled_ids.isdisjoint(ids):
            raise NotImplementedError
        return self._batch.pad([*map(engine.tokenizer.id_to_token, ids)], self._batch.pad_token)

    @_FromTokload
    def overflowing(self) -> list["LazyEncoding"]:
        if self._window:
            raise NotImplementedError
        windows = range(1, len(self._batch.details[self._row]))
        return [LazyEncoding(self._batch, self._row, window) for window in windows]

    def _unpadded_ids(self) -> list[int]:
        return self._details().ids if self._window else self._batch.ids[self._row]

    def _details(self) -> _core.Encoding:
        return self._batch.details[self._row][self._window]

    def _original(self) -> Any:
        if self._changed is not None:
            return self._changed
        return self._batch.originals[self._row][self._window]

    @cached_property
    def _places(self) -> Any:
        """A real Encoding that holds only what the look-ups read."""
        sequence_ids, ranges = self.sequence_ids, {}
        for sequence in range(self.n_sequences):
            count = sequence_ids.count(sequence)
            start = sequence_ids.index(sequence) if count else 0
            ranges[sequence] = {"start": start, "end": start + count}
        unread = ("type_ids", "tokens", "special_tokens_mask", "attention_mask", "overflowing")
        state: dict[str, Any] = {name: [] for name in unread}
        state.update(
            ids=self.ids, words=self.word_ids, offsets=self.offsets, sequence_ranges=ranges
        )
        places = Encoding()
        places.__setstate__(json.dumps(state).encode())
        return places

    def __getattr__(self, name: str) -> Any:
        if (
            name in LOOK_UPS
            and self._changed is None
            and self._batch.engine.framing.numbers_sequences
        ):
            return getattr(self._places, name)
        if not hasattr(Encoding, name):  # Spares the twin the probing of NumPy and the like.
            raise AttributeError(f"'tokenizers.Encoding' object has no attribute {name!r}")
        if name in CHANGING_METHODS and self._changed is None:
            self._changed = copy.copy(self._original())
        return getattr(self._original(), name)

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """So that `isinstance` takes this for an Encoding."""
        return Encoding

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return repr(self._original())

    def __getstate__(self) -> Any:
        return self._original().__getstate__()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Encoding, (), self.__getstate__()


def to_original(value: Any) -> Any:
    """For the calls of `tokenizers` that take an Encoding, or several."""
    if isinstance(value, (list, tuple)):
        return [to_original(item) for item in value]
    return value._original() if isinstance(value, LazyEncoding) else value
