"""Wrong calls raise the exception that fits, and name the cause."""

import pickle
from collections import UserDict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import tokload
from tokload import ArgumentError, ChatTemplate, DecodeStream, Tokenizer

load: Any = Tokenizer.load

WRONG_CALLS: list[tuple[Callable[[Any], object], type[Exception], str]] = [
    (lambda t: t.encode(), TypeError, "missing required argument 'text'"),
    (lambda t: t.encode(None), TypeError, "not NoneType"),
    (lambda t: t.encode(bytearray(b"a")), TypeError, "not bytearray"),
    (lambda t: t.encode(["a", "b"]), TypeError, "encode_batch"),
    (lambda t: t.encode([("a", "b")]), TypeError, "trusted must be bool"),
    (lambda t: t.encode("a", "b"), TypeError, "too many positional"),
    (lambda t: t.encode("a", text="b"), TypeError, "'text'"),
    (lambda t: t.encode("a", add_special_tokens=False), TypeError, "the options are add_special,"),
    (lambda t: t.encode("a", **{f"k{n}": n for n in range(99)}), TypeError, "'k0'"),
    (lambda t: t.encode("a", add_special="no"), TypeError, "add_special must be bool"),
    (lambda t: t.encode("a", parse_special=None), TypeError, "parse_special must be bool"),
    (lambda t: t.encode("a", max_tokens=1.0), TypeError, "max_tokens must be int"),
    (lambda t: t.encode("a", threads=True), TypeError, "threads must be int"),
    (lambda t: t.encode("a", threads=-1), ValueError, "threads must not be negative"),
    (lambda t: t.encode("a", language="xx"), ArgumentError, "language"),
    (lambda t: t.encode("\ud800"), UnicodeEncodeError, "surrogates"),
    (lambda t: t.encode_batch(["a", "\udcff"]), UnicodeEncodeError, "surrogates"),
    (lambda t: t.encode_batch("one text"), TypeError, "texts must be a list, not str"),
    (lambda t: t.encode_flat(["a", None]), TypeError, "each of the texts"),
    (lambda t: t.encode_batch(str(1 / n) for n in (1, 0)), ZeroDivisionError, "zero"),
    (lambda t: t.encode_full(["a", "b"]), TypeError, "pretokenized"),
    (lambda t: t.encode_full("a b", pretokenized=True), TypeError, "words must be a list"),
    (lambda t: t.encode_full_batch([["a", "b", "c"]]), TypeError, "pretokenized"),
    (lambda t: t.encode_full("a", truncation_side="up"), ValueError, "'right', 'left', not 'up'"),
    (lambda t: t.encode_full("a", padding=2**40), tokload.LimitError, "over the limit"),
    (lambda t: t.encode_full("a", padding=True, pad_id=2**31), ValueError, "too large"),
    (lambda t: t.encode_tensors(["a"], tensors=["ids"]), ValueError, "'input_ids'"),
    (lambda t: t.encode_tensors(["a"], dtype="float32"), ValueError, "'int32'"),
    (lambda t: t.encode_tensors(["a"], max_length=0), ValueError, "at least 1"),
    (lambda t: t.encode_batch({"text": ["a"]}), TypeError, "texts must be a list, not dict"),
    (lambda t: t.encode_flat(UserDict(text=["a"])), TypeError, "must be a list, not UserDict"),
    (lambda t: t.encode_tensors([{"query": "a", "passage": "b"}]), TypeError, "not dict"),
    (lambda t: t.decode({5: "a"}), TypeError, "ids must be a list, not dict"),
    (lambda t: tokload.check(b"{}"), TypeError, "not bytes"),  # type: ignore[arg-type]
    (lambda t: t.chunk("a"), tokload.MissingFactError, "max_tokens"),
    (lambda t: t.decode([805]), ArgumentError, "805 is out of range"),
    (lambda t: t.decode([-100]), ArgumentError, "-100 is out of range"),
    (lambda t: t.decode([2**32]), ArgumentError, "4294967296 is out of range"),
    (lambda t: t.decode([2**70]), ArgumentError, "out of range"),
    (lambda t: t.decode(np.array([2**32])), ArgumentError, "4294967296 is out of range"),
    (lambda t: t.decode(np.zeros((2, 2), int)), TypeError, "integer"),
    (lambda t: t.decode(np.zeros(2)), TypeError, "integer"),
    (lambda t: t.decode(b"ab"), TypeError, "ids must be a list, not bytes"),
    (lambda t: t.decode(1), TypeError, "ids must be a list, not int"),
    (lambda t: t.decode_batch([[1], [805]]), ArgumentError, "805 is out of range"),
    (lambda t: t.id_to_token("1"), TypeError, "integer"),
    (lambda t: DecodeStream(t).push(805), ArgumentError, "805 is out of range"),
    (lambda t: DecodeStream(t, stop_strings="stop"), TypeError, "stop_strings"),
    (lambda t: ChatTemplate(t, template_text="{% if"), tokload.TemplateError, "line 1"),
    (lambda t: ChatTemplate(t).encode([{"role": "user", "content": b""}]), TypeError, "bytes"),
    (lambda t: ChatTemplate(t).encode([{"role": "\ud800"}]), UnicodeEncodeError, "surrogates"),
    (lambda t: Tokenizer.__new__(Tokenizer).encode("a"), TypeError, "Tokenizer.load"),
    (lambda t: load(1), TypeError, "source must be"),
    (lambda t: load("a\0b"), ValueError, "null"),
    (lambda t: load("/no/such/file"), FileNotFoundError, "/no/such/file"),
    (lambda t: load(b"{]"), tokload.MalformedError, "memory"),
    (lambda t: load({"tokenizer.json": 1}), TypeError, "a file's content"),
    (lambda t: load(b"", special_tokens=["a"]), TypeError, "special_tokens must be a dict"),
]


@pytest.mark.parametrize(("call", "kind", "words"), WRONG_CALLS)
def test_wrong_call(
    tokenizer: Tokenizer, call: Callable[[Any], object], kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind) as raised:
        call(tokenizer)
    assert words in str(raised.value)


def test_an_error_has_its_parts_in_python_terms(fixtures: Path) -> None:
    path = fixtures / "cases/tiktoken-pattern-unknown/tokenizer.model"
    with pytest.raises(tokload.MissingFactError) as raised:
        Tokenizer.load(path)
    error = pickle.loads(pickle.dumps(raised.value))  # As it leaves a worker process.
    assert error.file == str(path) and "no split pattern" in error.reason
    assert "the keyword pattern" in error.advice and "::" not in str(error)


def test_unsupported(example: Path) -> None:
    file = (example / "tokenizer.json").read_bytes().replace(b'"BPE"', b'"Other"')
    with pytest.raises(NotImplementedError, match="Other"):
        Tokenizer.load(file)
