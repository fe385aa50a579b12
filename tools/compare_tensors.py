#!/usr/bin/env python3
"""Compares the tensors, offsets and word ids of libtokload with those of transformers.

Needs `pip install transformers numpy`. A model is a folder, or a name to get from the Hub.
"""

import argparse
import ctypes
import itertools
import random
import sys
from collections.abc import Iterator
from ctypes import c_bool, c_char_p, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
MODELS = [
    "sentence-transformers/all-MiniLM-L6-v2",
    "intfloat/e5-small-v2",
    "dslim/bert-base-NER",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "FacebookAI/xlm-roberta-base",
]
BATCH_SIZE = 16
TENSORS = ("ids", "attention_mask", "type_ids", "word_ids", "offset_begins", "offset_ends")
UNITS = {"utf-8": 1, "utf-32-le": 4, "utf-16-le": 2}  # In C's order, with the bytes in a unit.
STRATEGIES = ["longest_first", "only_first", "only_second"]
SIDES = [None, "right", "left"]

# Options by the names of transformers. The others are `truncation=True, padding=True`.
VARIANTS: list[dict[str, Any]] = [
    {},
    {"max_length": 64, "padding": "max_length"},
    {"max_length": 128, "pad_to_multiple_of": 8},
    {"max_length": 33, "add_special_tokens": False},
    {"max_length": 48, "truncation_side": "left", "padding_side": "left"},
]


class Text(ctypes.Structure):
    """A tokload_text or a tokload_words."""

    _fields_ = (("data", c_void_p), ("size", c_size_t))


class Input(ctypes.Structure):
    _fields_ = (("first", Text), ("second", Text), ("is_pair", c_bool))


def sized(*fields: int) -> Any:
    """A struct of words that starts with its size."""
    count = len(fields) + 1
    return (c_size_t * count)(count * ctypes.sizeof(c_size_t), *fields)


class Tokload:
    def __init__(self, library: Path, folder: Path) -> None:
        self.library = ctypes.CDLL(str(library.absolute()))
        self.library.tokload_last_error.restype = c_char_p
        self.handle = c_void_p()
        self.check(self.library.tokload_load(bytes(folder), None, ctypes.byref(self.handle)))

    def check(self, status: int) -> None:
        if status != 0:
            raise SystemExit(self.library.tokload_last_error().decode())

    def tensors(
        self,
        batch: list[Any],
        options: dict[str, Any],
        names: Any,
        dtype: Any,
        unit: str,
        room: int,
    ) -> dict[str, Any]:
        alive: list[Any] = []

        def text_of(text: str | list[str]) -> Text:
            if isinstance(text, str):
                alive.append(ctypes.create_string_buffer(text.encode(), len(text.encode())))
            else:
                alive.append((Text * len(text))(*map(text_of, text)))
            return Text(ctypes.addressof(alive[-1]), len(alive[-1]))

        rows = (Input(text_of(row[0]), text_of(row[-1]), len(row) == 2) for row in batch)
        inputs = (Input * len(batch))(*rows)
        encode = sized(not options.get("add_special_tokens", True))
        given = sized(
            ctypes.addressof(encode),
            options.get("max_length", 0),
            STRATEGIES.index(options.get("truncation", STRATEGIES[0])),
            options.get("padding") == "max_length",
            options.get("pad_to_multiple_of", 0),
            0,
            SIDES.index(options.get("truncation_side")),
            SIDES.index(options.get("padding_side")),
            list(UNITS).index(unit),
        )
        arrays = {name: np.empty(room, dtype) for name in names}
        buffers = [
            (arrays[name].ctypes.data, arrays[name].nbytes, 0, 0) if name in names else (0,) * 4
            for name in TENSORS
        ]
        tensors = sized(np.dtype(dtype).itemsize, *itertools.chain(*buffers))
        shape = (c_size_t * 2)()
        call = "tokload_encode_tensors" + ("" if isinstance(batch[0][0], str) else "_words")
        count = c_size_t(len(batch))
        self.check(getattr(self.library, call)(self.handle, inputs, count, given, tensors, shape))
        return {
            name: array[: shape[0] * shape[1]].reshape(*shape) for name, array in arrays.items()
        }


def reference_tensors(tokenizer: Any, batch: list[Any], options: dict[str, Any]) -> dict[str, Any]:
    """The offsets are under the name of each unit."""
    options = {"truncation": True, "padding": True} | options
    tokenizer.truncation_side = options.pop("truncation_side", "right")
    as_words = not isinstance(batch[0][0], str)
    made = tokenizer(
        *map(list, zip(*batch, strict=True)),
        is_split_into_words=as_words,
        return_token_type_ids=True,
        return_offsets_mapping=True,
        return_tensors="np",
        **options,
    )
    words = [made.word_ids(row) for row in range(len(batch))]
    tensors = {
        "ids": made["input_ids"],
        "attention_mask": made["attention_mask"],
        "type_ids": made["token_type_ids"],
        "word_ids": np.array([[-1 if word is None else word for word in row] for row in words]),
    }
    for unit, size in UNITS.items():
        offsets = tensors[unit] = made["offset_mapping"].copy()
        for row, texts in enumerate(batch):
            for at, which in enumerate(made.sequence_ids(row)):
                if which is not None:
                    text = texts[which][words[row][at]] if as_words else texts[which]
                    offsets[row, at] = [
                        len(text[:end].encode(unit)) // size for end in offsets[row, at]
                    ]
    return tensors


def calls(files: list[Path]) -> Iterator[tuple[list[Any], dict[str, Any]]]:
    """Batches of texts, pairs and words, short and long, each under every variant of options."""
    chance = random.Random(0)
    sources = [path.read_text(encoding="utf-8") for path in files]
    fixed = ["", " ", "Jos\u00e9 \U0001f600 lives in Z\u00fcrich", "a [SEP] b </s> <mask> [MASK]"]

    def text(longest: int) -> str:
        if chance.random() < 0.1:
            return chance.choice(fixed)
        source = chance.choice(sources)
        start = chance.randrange(len(source))
        return source[start : start + chance.randrange(longest)]

    for longest, count, as_words in itertools.product((150, 6000), (1, 2), (False, True)):
        only_second = [{"truncation": "only_second"}] if count == 2 else []
        for options in VARIANTS + only_second:
            sizes = [100, longest] if "truncation" in options else [longest] * count
            batch: list[Any] = [[text(size) for size in sizes] for _ in range(BATCH_SIZE)]
            if as_words:
                batch = [[part.split(" ") for part in row] for row in batch]
            yield batch, options


def count_differences(library: Path, model: str, files: list[Path]) -> int:
    folder = Path(model)
    if not folder.is_dir():
        folder = Path(snapshot_download(model, allow_patterns=["*.json", "vocab.txt", "*.model"]))
    ours, reference = Tokload(library, folder), AutoTokenizer.from_pretrained(folder)
    rows = ids = differences = 0
    for batch, options in calls(files):
        wanted = reference_tensors(reference, batch, options)
        rows, ids = rows + len(batch), ids + int(wanted["attention_mask"].sum())
        # Each set of tensors takes another way through the library.
        asked = [(TENSORS[:3], np.int64, "utf-8"), (TENSORS[:4], np.int32, "utf-8")]
        for names, dtype, unit in asked + [(TENSORS, np.int64, unit) for unit in UNITS]:
            wanted["offset_begins"], wanted["offset_ends"] = np.moveaxis(wanted[unit], 2, 0)
            got = ours.tensors(batch, options, names, dtype, unit, wanted["ids"].size)
            for name in names:
                if not np.array_equal(got[name], wanted[name]):
                    differences += 1
                    print(f"{name} differ, in {unit} and with {options}", file=sys.stderr)
    print(f"{model}: {rows} rows, {ids} ids, {differences} tensors differ")
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built shared library")
    parser.add_argument("models", nargs="*", default=MODELS)
    texts = [ROOT / "tools/record/corpus.txt", ROOT / "docs/api.md"]
    parser.add_argument("--texts", type=Path, nargs="+", default=texts, help="UTF-8 files")
    options = parser.parse_args()
    counts = [count_differences(options.library, model, options.texts) for model in options.models]
    return 1 if any(counts) else 0


if __name__ == "__main__":
    sys.exit(main())
