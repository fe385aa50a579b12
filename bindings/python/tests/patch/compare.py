#!/usr/bin/env python3
"""Makes the same random calls of AutoTokenizer with and without the patch, and compares all that
they give, errors included. A model is a folder, or a name to get from the Hub."""

import argparse
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import transformers

import tokload

Call = Callable[[Any], Any]

FRAGMENTS = [
    *("", " ", "   ", "\n", "\r\n", "\t", "\x00", "\xa0", "\ufffd", "\u2581", "'s", "1234567"),
    *("Hello", " world", " The quick brown fox jumps over the lazy dog.", "do n't .", "ha", "."),
    *("-", "=", "0", "Z\xfcrich", "e\u0301", "\ufb01", "\uff21", "\u4e2d\u6587", "\U0001f600"),
    *(" \u043c\u0438\u0440", "\u0928\u092e\u0938\u094d\u0924\u0947", "Tokload", " tokLOAD"),
]
# The first value of each is the default, and the likeliest.
OPTIONS: dict[str, list[Any]] = {
    "add_special_tokens": [True, False],
    "padding": [False, True, True, "max_length"],
    "truncation": [None, True, True, True, False, "only_first", "only_second"],
    "max_length": [None, 0, 1, 3, 4, 7, 16, 16, 33, 64, 64],
    "stride": [0, 0, 2],
    "pad_to_multiple_of": [None, 8],
    "padding_side": [None, "left", "right"],
    "split_special_tokens": [False, True],
    "return_tensors": [None, None, "np"],
    "return_token_type_ids": [None, True],
    "return_overflowing_tokens": [False, True],
    "return_special_tokens_mask": [False, True],
    "return_offsets_mapping": [False, True],
    "return_length": [False, True],
}
FIELDS = (
    *("ids", "type_ids", "attention_mask", "special_tokens_mask", "offsets", "word_ids"),
    *("sequence_ids", "n_sequences", "tokens"),
)
LOOK_UPS = (
    *("token_to_chars", "token_to_word", "token_to_sequence", "char_to_token", "char_to_word"),
    *("word_to_tokens", "word_to_chars"),
)


def load(model: str) -> Any:
    """AutoTokenizer may refuse a tokenizer.json that has no config."""
    file = Path(model, "tokenizer.json")
    if file.exists() and not any(file.parent.glob("*config.json")):
        return transformers.PreTrainedTokenizerFast(tokenizer_file=str(file))
    return transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)


def outcome(call: Callable[..., Any], *args: Any) -> Any:
    try:
        return call(*args)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # A panic in Rust is no Exception.
        return type(error).__name__, str(error)


def fields(encoding: Any) -> dict[str, Any]:
    return {name: getattr(encoding, name) for name in FIELDS}


def everything_in(batch: Any) -> dict[str, Any]:
    found = {
        key: repr(value.tolist()) if hasattr(value, "tolist") else value
        for key, value in batch.items()
    }
    for row, encoding in enumerate((batch.encodings or [])[:6]):
        found |= {f"{name} {row}": value for name, value in fields(encoding).items()}
        for at, window in enumerate(encoding.overflowing[:4]):
            found |= {f"{name} {row}.{at}": value for name, value in fields(window).items()}
        found[f"windows {row}"] = len(encoding.overflowing)
        for name, at in product(LOOK_UPS, (0, 1, 4, len(encoding) - 1, len(encoding))):
            found[f"{name} {row} {at}"] = outcome(getattr(batch, name), row, at)
            if not name.startswith("token"):
                found[f"{name} {row} {at} B"] = outcome(getattr(batch, name), row, at, 1)
    return found


def encode(
    inputs: list[Any], options: dict[str, Any], side: str, tally: Counter[str], tokenizer: Any
) -> Any:
    tokenizer.truncation_side = side
    batch = tokenizer(*inputs, **options)
    tally["encodings"] += 1
    tally["on tokload"] += type(batch.is_fast and batch[0]).__module__.startswith("tokload")
    return everything_in(batch)


def decode(ids: list[int], skip: bool, tokenizer: Any) -> Any:
    return tokenizer.decode(ids, skip_special_tokens=skip)


def round_trip(text: str, skip: bool, tokenizer: Any) -> Any:
    return tokenizer.tokenize(text), decode(tokenizer.encode(text), skip, tokenizer)


def chat(texts: list[str], tokenizer: Any) -> Any:
    messages = [
        {"role": ("user", "assistant")[at % 2], "content": text} for at, text in enumerate(texts)
    ]
    return everything_in(tokenizer.apply_chat_template(messages, return_dict=True))


def add_tokens(tokenizer: Any) -> Any:
    return tokenizer.add_tokens(["tokload"]), tokenizer.add_special_tokens({"pad_token": "<new>"})


def calls(tokenizer: Any, prose: str, count: int, tally: Counter[str]) -> Iterator[Call]:
    """The same for the same tokenizer. Tokens are added half way."""
    rng = random.Random(0)
    added = sorted(tokenizer.get_added_vocab()) or [""]
    added_ids = sorted(tokenizer.get_added_vocab().values()) or [0]
    size = len(tokenizer)

    def fragment() -> str:
        start = rng.randrange(len(prose) + 1)
        run = rng.choice(FRAGMENTS) * rng.choice([1, 1, 1, 2, rng.randrange(12)])
        return rng.choice([run, run, run, rng.choice(added), prose[start : start + 40]])

    def text() -> str:
        return "".join(fragment() for _ in range(rng.choice([0, 1, 3, 8])))

    def words() -> list[str]:
        return [fragment() for _ in range(rng.randrange(5))]

    def several(make: Callable[[], Any], rows: int | None) -> Any:
        return make() if rows is None else [make() for _ in range(rows)]

    for turn in range(count):
        if turn == count // 2:
            yield add_tokens
        options = {
            name: rng.choice(values) for name, values in OPTIONS.items() if rng.random() < 0.5
        }
        if options.get("padding") == "max_length":
            options["max_length"] = options.get("max_length") or 48
        options["is_split_into_words"] = rng.random() < 0.2
        make = words if options["is_split_into_words"] else text
        rows = rng.choice([None, None, 1, 3])
        inputs = [several(make, rows) for _ in range(rng.choice([1, 1, 2]))]
        yield partial(encode, inputs, options, rng.choice(["right", "left"]), tally)
        pools: list[Sequence[int]] = [range(size + 1), range(min(size, 300)), added_ids]
        ids = [rng.choice(rng.choice(pools)) for _ in range(rng.randrange(8))]
        yield partial(decode, ids, rng.random() < 0.5)
        yield partial(round_trip, text(), rng.random() < 0.5)
        if tokenizer.chat_template and turn % 8 == 0:
            yield partial(chat, several(text, 3))
    yield partial(encode, [prose[:20_000]], {"return_offsets_mapping": True}, "right", tally)


def differences(
    plain: Any, patched: Any, prose: str, count: int, tally: Counter[str]
) -> Iterator[str]:
    """`tally` counts the calls of `patched`."""
    both = [list(calls(plain, prose, count, each)) for each in (Counter(), tally)]
    for plain_call, call in zip(*both, strict=True):
        expected, found = outcome(plain_call, plain), outcome(call, patched)
        tally["calls"] += 1
        if found == expected:
            continue
        if isinstance(found, dict) and isinstance(expected, dict):
            key = next(key for key in expected | found if found.get(key) != expected.get(key))
            expected, found = (key, expected.get(key)), found.get(key)
        inputs = getattr(call, "args", call)
        yield f"{inputs!r:.700}\n    expected {expected!r:.300}\n    found {found!r:.300}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--text", type=Path, default=Path(__file__), help="prose to draw from")
    parser.add_argument("--turns", type=int, default=100, help="rounds of calls for each model")
    args = parser.parse_args()
    transformers.logging.set_verbosity_error()
    prose = args.text.read_text(encoding="utf-8")
    total: Counter[str] = Counter()
    for model in args.models:
        tokload.unpatch_transformers()
        plain = outcome(load, model)
        if not isinstance(plain, transformers.PreTrainedTokenizerBase):
            total["models that transformers cannot load"] += 1
            continue
        tokload.patch_transformers()
        patched = load(model)
        reason = tokload.fallback_reason(patched)
        tally: Counter[str] = Counter()
        faults = list(differences(plain, patched, prose, args.turns, tally))
        share = f"{tally['on tokload']} of {tally['encodings']} encodings on tokload"
        print(f"{model}: {len(faults)} differences; {share}; {reason or 'no fallback'}", flush=True)
        for fault in faults[:3]:
            print(f"  {fault}")
        total.update(tally, models=1, differences=len(faults))
        total["models on tokload"] += reason is None
    print(f"transformers {transformers.__version__}:", dict(total))
    return 1 if total["differences"] or not total["models"] else 0


if __name__ == "__main__":
    sys.exit(main())
