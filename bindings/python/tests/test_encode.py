"""Encoding and decoding, beside `tokenizers` on the same file."""

import copy
import gc
import html
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pytest
import tokenizers

from tokload import DecodeStream, Encoding, Segment, Tokenizer

# Python stores these in one, two and four bytes a character. The last two release the GIL.
TEXTS = [
    "",
    "Hello, world!",
    "a\0b",
    "Sète, déjà vu",
    "満潮 は six",
    "𠮷 🌊 tide",
    "It is so. " * 900,
]
TEXTS += ["The tide, 潮, at Sète.\n" * 500]
PAIRS = [("When is it?", "High water at Sète is at six, and low water is at noon."), ("a", "")]
WORDS = [["Ada", "lives", "in", "Sète"], ["Hello"], []]
FIELDS = ["ids", "offsets", "word_ids", "type_ids", "attention_mask", "special_tokens_mask"]


class Both(NamedTuple):
    ours: Tokenizer
    theirs: Any


@pytest.fixture(params=["bert", "roberta", "llama2", "unigram-template"])
def both(request: pytest.FixtureRequest, fixtures: Path) -> Both:
    path = fixtures / "pipelines" / request.param / "tokenizer.json"
    return Both(Tokenizer.load(path), tokenizers.Tokenizer.from_file(str(path)))


def assert_same(ours: list[Encoding], theirs: list[Any]) -> None:
    for got, expected in zip(ours, theirs, strict=True):
        assert len(got) == len(expected)
        for field in FIELDS:
            assert getattr(got, field) == getattr(expected, field), field
        assert_same(got.overflowing, expected.overflowing)


@pytest.mark.parametrize("add_special", [True, False])
@pytest.mark.parametrize("threads", [1, 0])
def test_ids(both: Both, add_special: bool, threads: int) -> None:
    expected = [both.theirs.encode(text, add_special_tokens=add_special).ids for text in TEXTS]
    options: Any = {"add_special": add_special, "threads": threads}
    for text, ids in zip(TEXTS, expected, strict=True):
        assert both.ours.encode(text, **options) == ids
        assert both.ours.encode(text=text.encode(), **options) == ids
        assert both.ours.encode(text, max_tokens=3, **options) == ids[:3]
        assert both.ours.count(text, **options) == len(ids)
        array = both.ours.encode_array(text, **options)
        assert (array.dtype, array.tolist()) == (np.int32, ids)
    assert both.ours.encode_batch(iter(TEXTS), **options) == expected
    assert gc.isenabled()
    flat, ends = both.ours.encode_flat(np.array(TEXTS), **options)
    assert (flat.dtype, ends.dtype) == (np.int32, np.intp)
    assert [row.tolist() for row in np.split(flat, ends[:-1])] == expected


def test_a_short_text_with_more_ids_than_bytes(example: Path) -> None:
    theirs = tokenizers.Tokenizer.from_file(str(example / "tokenizer.json"))
    theirs.normalizer = tokenizers.normalizers.NFKC()
    text = "\ufdfa" * 2400  # Each becomes 18 characters.
    ids = Tokenizer.load(theirs.to_str().encode()).encode(text)
    assert ids == theirs.encode(text).ids and len(ids) > 2 * len(text.encode())


def test_empty_batches(tokenizer: Tokenizer) -> None:
    assert tokenizer.encode_batch([]) == []
    assert tokenizer.decode_batch([]) == []
    assert tokenizer.encode_full_batch([]) == []
    assert [array.shape for array in tokenizer.encode_flat([])] == [(0,), (0,)]
    assert tokenizer.encode_tensors([])["input_ids"].shape == (0, 0)


def test_shared_ints_count_their_references(tokenizer: Tokenizer) -> None:
    bos = tokenizer.encode("")[0]
    before = sys.getrefcount(bos)
    batch = tokenizer.encode_batch([""] * 1000)
    assert sys.getrefcount(bos) == before + 1000
    del batch
    assert sys.getrefcount(bos) == before


def test_untrusted_text_stays_text(tokenizer: Tokenizer, example: Path) -> None:
    theirs = tokenizers.Tokenizer.from_file(str(example / "tokenizer.json"))
    theirs.encode_special_tokens = True
    plain = theirs.encode("<|eos|>").ids
    assert tokenizer.encode("<|eos|>", parse_special=False) == plain
    segments = [Segment("<|eos|>"), Segment(b"<|eos|>", trusted=True)]
    assert tokenizer.encode(segments) == [*plain, theirs.token_to_id("<|eos|>")]


def test_language(fixtures: Path) -> None:
    tokenizer = Tokenizer.load(fixtures / "cases/source-language")
    assert len(tokenizer.info.languages) > 1
    for language, id in tokenizer.info.languages.items():
        assert tokenizer.encode("Hello", language=language)[0] == id


def test_encodings(both: Both) -> None:
    inputs = [*TEXTS, *PAIRS]
    assert_same(both.ours.encode_full_batch(inputs), both.theirs.encode_batch(inputs))
    ours, theirs = both.ours.encode_full(*PAIRS[0]), both.theirs.encode(*PAIRS[0])
    assert_same([ours], [theirs])
    assert ours.sequence_ids == theirs.sequence_ids
    assert ours.tokens == [both.theirs.id_to_token(id) for id in theirs.ids]

    words: list[Any] = [*WORDS, (WORDS[0], WORDS[1]), [WORDS[1], WORDS[0]]]
    assert_same(
        both.ours.encode_full_batch(words, pretokenized=True),
        both.theirs.encode_batch(words, is_pretokenized=True),
    )


def test_offsets_of_bytes(tokenizer: Tokenizer) -> None:
    text = "潮 Hello".encode()
    assert tokenizer.encode_full(text).offsets[-1][1] == len(text)
    with pytest.raises(TypeError, match="cannot be mixed"):
        tokenizer.encode_full(text, "Hello")


@pytest.mark.parametrize("side", ["left", "right"])
def test_windows_and_padding(both: Both, side: Any) -> None:
    pad_id = 2**31 - 1  # Far past any vocabulary.
    both.theirs.enable_truncation(20, stride=2, strategy="only_second", direction=side)
    both.theirs.enable_padding(
        direction=side, pad_id=pad_id, pad_type_id=3, length=21, pad_to_multiple_of=8
    )
    expected = both.theirs.encode_batch(PAIRS)
    assert expected[0].overflowing

    # The same settings by way of the file, which tests the keywords and Info at once.
    info = Tokenizer.load(both.theirs.to_str().encode().replace(b"%d" % pad_id, b"0")).info
    options = {**info.truncation, **info.padding, "pad_id": pad_id}
    assert_same(both.ours.encode_full_batch(PAIRS, keep_overflow=True, **options), expected)


def test_a_multiple_alone_asks_for_padding(both: Both) -> None:
    both.theirs.enable_padding(pad_id=1, pad_to_multiple_of=8)
    padded = both.ours.encode_full_batch(PAIRS, pad_id=1, pad_to_multiple_of=8)
    assert_same(padded, both.theirs.encode_batch(PAIRS))


@pytest.mark.parametrize("dtype", ["int64", "int32"])
def test_tensors(both: Both, dtype: Any) -> None:
    both.theirs.enable_truncation(16)
    both.theirs.enable_padding(direction="left", pad_id=1)
    inputs = [*TEXTS, *PAIRS]
    rows = both.theirs.encode_batch(inputs)
    expected: Any = {
        "input_ids": [row.ids for row in rows],
        "attention_mask": [row.attention_mask for row in rows],
        "token_type_ids": [row.type_ids for row in rows],
        "word_ids": [[-1 if word is None else word for word in row.word_ids] for row in rows],
        "offset_begins": [[begin for begin, _ in row.offsets] for row in rows],
        "offset_ends": [[end for _, end in row.offsets] for row in rows],
    }
    tensors = both.ours.encode_tensors(
        inputs, max_length=16, pad_id=1, padding_side="left", tensors=[*expected], dtype=dtype
    )
    assert {name: array.tolist() for name, array in tensors.items()} == expected
    for array in tensors.values():
        assert array.dtype == dtype and array.flags.writeable and not array.flags.owndata


def test_tensors_are_cut_to_the_model_unless_told_not_to(example: Path) -> None:
    config = b'{"model_max_length": 8, "pad_token": "<|pad|>"}'
    file = (example / "tokenizer.json").read_bytes()
    tokenizer = Tokenizer.load({"tokenizer.json": file, "tokenizer_config.json": config})
    tensors = tokenizer.encode_tensors([TEXTS[-1]])
    assert list(tensors) == ["input_ids", "attention_mask"]
    assert tensors["input_ids"].shape == (1, 8) and tensors["input_ids"].dtype == np.int64
    whole = tokenizer.encode_tensors([TEXTS[-1]], max_length=None)
    assert whole["input_ids"].tolist() == [tokenizer.encode(TEXTS[-1])]


def test_chunks(both: Both) -> None:
    text = "The tide, 🌊, is at Sète. " * 200
    chunks = both.ours.chunk(text, max_tokens=50)
    assert len(chunks) > 1 and "".join(chunk.text for chunk in chunks) == text
    for chunk in chunks:
        assert chunk.token_count == len(both.theirs.encode(text[chunk.begin : chunk.end])) <= 50
    overlapping = both.ours.chunk(text, max_tokens=50, overlap=25)
    assert overlapping[1].begin < overlapping[0].end


@pytest.mark.parametrize("skip", [True, False])
def test_decode(both: Both, skip: bool) -> None:
    rows = [encoding.ids for encoding in both.theirs.encode_batch(TEXTS)]
    expected = both.theirs.decode_batch(rows, skip_special_tokens=skip)
    assert both.ours.decode_batch(rows, skip_special=skip) == expected
    for dtype in ("i4", "i8"):
        batch = [np.array(ids, dtype) for ids in rows]
        assert both.ours.decode_batch(batch, skip_special=skip) == expected
    for ids, text in zip(rows, expected, strict=True):
        arrays = [np.array(ids, dtype) for dtype in ("i4", "i8", "u2", "u4", ">i4")]
        strided = [np.repeat(array[::-1], 2)[::-2] for array in arrays[:2]]
        mixed = [*ids[:1], *arrays[0][1:]]
        for given in (ids, tuple(ids), iter(ids), mixed, *strided, *arrays):
            assert both.ours.decode(given, skip_special=skip) == text


def test_bytes_of_no_tokens_and_of_long_ones(tokenizer: Tokenizer) -> None:
    assert tokenizer.decode_bytes([]) == b""
    long_token = "<" + "x" * 200 + ">"
    theirs = tokenizers.Tokenizer(tokenizers.models.BPE({long_token: 0}, []))
    theirs.decoder = tokenizers.decoders.Fuse()
    ours = Tokenizer.load(theirs.to_str().encode())
    assert ours.decode_bytes([0] * 5) == theirs.decode([0] * 5).encode()


def test_bytes_that_are_not_utf8(tokenizer: Tokenizer) -> None:
    ids = tokenizer.encode(b"a\xffb", add_special=False)
    assert tokenizer.decode_bytes(ids) == b"a\xffb"
    assert tokenizer.decode(ids) == "a\ufffdb"


def test_stream(tokenizer: Tokenizer) -> None:
    ids = tokenizer.encode("🌊 at six. STOP here")
    stream = DecodeStream(tokenizer, skip_special=True, stop_strings=["never", "STOP"])
    stream.prime(ids[:2])  # Inside the first character.
    twin = copy.copy(stream)
    for each in (stream, twin):
        assert each.stopped_by is None
        assert "".join(each.push(id) for id in np.array(ids[2:])) + each.flush() == "🌊 at six. "
        assert each.stopped_by == 1


def test_vocabulary(both: Both) -> None:
    expected = both.theirs.get_vocab()
    assert both.ours.vocab() == expected
    assert both.ours.vocab_size == max(expected.values()) + 1
    for spelling, id in expected.items():
        assert both.ours.token_to_id(spelling) == id
        assert both.ours.id_to_token(id) == both.ours.token(id).spelling == spelling
    assert both.ours.token_to_id("no such token") is None
    for id in (-1, both.ours.vocab_size, 2**32, 2**70):
        assert both.ours.id_to_token(id) is None and both.ours.token(id).kind == "hole"


def test_spellings_that_are_not_utf8(fixtures: Path) -> None:
    tokenizer = Tokenizer.load(fixtures / "cases/rwkv-vocab/vocabulary.txt")
    (id,) = tokenizer.encode(b"\xff")
    assert tokenizer.token(id).bytes == b"\xff"
    assert tokenizer.token_to_id(tokenizer.token(id).spelling) == id


def test_notebook_view(tokenizer: Tokenizer) -> None:
    text = '<script>alert("🌊&")</script> $x$ \x1b'
    view = tokenizer.encode_full(text, add_special=False)._repr_html_()
    assert set(re.findall(r"</?(\w+)", view)) == {"div", "span", "small"}
    shown = html.unescape(re.sub(r"<small>.*|<[^>]*>", "", view))
    assert shown == text.replace("\x1b", r"\x1b")
    assert len(set(re.findall(r"background:(#\w+)", view))) > 1
    assert "first 4096 are shown" in tokenizer.encode_full("a " * 9000)._repr_html_()
    assert "['<|bos|>', 'Hello']" in repr(tokenizer.encode_full("Hello"))
