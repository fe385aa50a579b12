"""One call of `encode_batch`. The ids are found at once, and all else when it is first read."""

import math
import os
from functools import cache, cached_property
from typing import Any

from .._core import Encoding
from .engine import Engine

# Texts up to so many characters for each id that is allowed will mostly need no cutting.
USUAL_CHARACTERS_PER_ID = 3
# TOKENIZERS_PARALLELISM, as `tokenizers` reads it.
SERIAL = ("", "off", "false", "f", "no", "n", "0")


class Batch:
    """Raises if the call is one for the original: a wrong one, or one that tokload cannot do.

    `ids` and `type_ids` have a row for each input, without padding. The latter is None for zeros.
    """

    def __init__(
        self,
        engine: Engine,
        inputs: Any,
        pretokenized: bool,
        add_special: bool,
        truncation: dict[str, Any] | None,
        padding: dict[str, Any] | None,
        split_special: bool,
    ) -> None:
        self.engine = engine
        self.inputs = _copy_inputs(inputs, pretokenized)
        self.pretokenized = pretokenized
        self.add_special = add_special
        self.truncation = truncation
        self.padding = padding
        self.split_special = split_special
        if truncation and truncation["max_length"] == 0:
            raise NotImplementedError("to tokload, a length of 0 is the model's own")
        self.threads = 1 if len(inputs) == 1 else _batch_threads()
        self.type_ids: list[list[int]] | None = None
        self.ids = self._plain_ids() or self._framed_ids()
        self.width = self.pad_id = self.pad_type_id = 0
        self.pad_token = ""
        if self.padding:
            self.pad_id, self.pad_type_id = self.padding["pad_id"], self.padding["pad_type_id"]
            self.pad_token = self.padding["pad_token"]
            length, multiple = self.padding["length"], self.padding["pad_to_multiple_of"]
            self.width = max(map(len, self.ids)) if length is None else length
            self.width += -self.width % (multiple or 1)

    def _plain_ids(self) -> list[list[int]] | None:
        """The usual case, and the fastest: single texts, of which none has to be cut."""
        texts, limit = self.inputs, self.truncation["max_length"] if self.truncation else math.inf
        if not self.engine.framing.types_are_zero:
            return None
        for text in texts:
            if not isinstance(text, str) or len(text) > USUAL_CHARACTERS_PER_ID * limit:
                return None
        ids = self.engine.tokenizer.encode_batch(
            texts,
            add_special=self.add_special,
            parse_special=not self.split_special,
            threads=self.threads,
        )
        return None if self.truncation and max(map(len, ids)) >= limit else ids

    def _framed_ids(self) -> list[list[int]]:
        if self.truncation and self.truncation["stride"]:
            # Only the windows show whether the stride fits, and their caller wants them anyway.
            self.type_ids = [windows[0].type_ids for windows in self.details]
            return [windows[0].ids for windows in self.details]
        tensors = self.engine.tokenizer.encode_tensors(
            self.inputs,
            tensors=("input_ids", "token_type_ids", "attention_mask"),
            dtype="int32",
            pad_id=0,
            padding_side="right",
            **self._options(),
        )
        sizes = tensors["attention_mask"].sum(axis=1).tolist()
        ids, self.type_ids = (
            [row[:size].tolist() for row, size in zip(tensors[name], sizes, strict=True)]
            for name in ("input_ids", "token_type_ids")
        )
        return ids

    def pad(self, values: list[Any], filler: Any) -> list[Any]:
        """`values` itself if it is as long as the padding asks."""
        if self.padding is None or len(values) >= self.width:
            return values
        fillers = [filler] * (self.width - len(values))
        return fillers + values if self.padding["direction"] == "left" else values + fillers

    @cached_property
    def details(self) -> list[list[Encoding]]:
        """For each input, tokload's Encoding and then its overflowing windows, without padding."""
        stride = self.truncation["stride"] if self.truncation else 0
        encodings = self.engine.tokenizer.encode_full_batch(
            self.inputs, keep_overflow=True, stride=stride, **self._options()
        )
        return [[each, *each.overflowing] for each in encodings]

    @cached_property
    def originals(self) -> list[list[Any]]:
        """For each input, the Encoding of `tokenizers` and then its overflowing windows."""
        ids = [self.pad(row, self.pad_id) for row in self.ids]
        return [[each, *each.overflowing] for each in self.engine.ask_twin(self._repeat, ids)]

    def _repeat(self, twin: Any) -> Any:
        twin.encode_special_tokens = self.split_special
        twin.no_truncation()
        twin.no_padding()
        if self.truncation:
            twin.enable_truncation(**self.truncation)
        if self.padding:
            twin.enable_padding(**self.padding)
        return twin.encode_batch(self.inputs, self.pretokenized, self.add_special)

    def _options(self) -> Any:
        options = {
            "add_special": self.add_special,
            "parse_special": not self.split_special,
            "pretokenized": self.pretokenized,
            "threads": self.threads,
            "max_length": None,
        }
        if self.truncation:
            options["max_length"] = self.truncation["max_length"]
            options["truncation"] = self.truncation["strategy"]
            options["truncation_side"] = self.truncation["direction"]
        return options


def _copy_inputs(inputs: Any, pretokenized: bool) -> list[Any]:
    """Texts or lists of words, and tuples for pairs. The caller may change its own lists later."""
    if not isinstance(inputs, (list, tuple)) or not inputs:
        raise TypeError
    if not pretokenized:
        return [each if isinstance(each, str) else _pair(_strings(each)) for each in inputs]
    return [
        _strings(each) if not each or isinstance(each[0], str) else _pair([*map(_strings, each)])
        for each in inputs
    ]


def _strings(items: Any) -> list[str]:
    if not isinstance(items, (list, tuple)) or not all(isinstance(item, str) for item in items):
        raise TypeError
    return list(items)


def _pair(items: list[Any]) -> tuple[Any, Any]:
    first, second = items
    return first, second


def _batch_threads() -> int:
    """As many as `tokenizers` would use."""
    if os.environ.get("TOKENIZERS_PARALLELISM", "true").lower() in SERIAL:
        return 1
    count = os.environ.get("RAYON_NUM_THREADS", "")
    return (int(count) if count.isdecimal() else 0) or _allowed_cores()


@cache
def _allowed_cores() -> int:
    """A process may be pinned to a few of a large machine's cores. To tokload, 0 is all of them."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
