"""Records tests/fixtures/version_2.json: what `tokenizers` 1.0.1 makes of each part of version 2.0
of tokenizer.json, and of the texts on which it differs from 0.23."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

FIXTURES = Path(__file__).resolve().parents[2] / "tests/fixtures"
MARK = "\u2581"
SPACES = ["", " ", "a b", f" a \t b{MARK}c {MARK}d\u3000", "<s>a <s> b", "a tide  b"]
# Each was given a class, a decomposition, a composition or a case in a newer version of Unicode.
NEWER = [
    "a\u0345\u0897\u32ff\ua7ddb",
    "\U000105c9 \U000105d2\u0307 \U0001138b\U000113c5",
    "a\u2e43b\u166dc\U0001246fd",
]
PATTERNS = [
    *(r"\d{1,2}+", r"\d{2}?\d", r"^.|.$", r"(?m:.+)", r"(?i:ss)", r"a(?i)b|c"),
    *(r"\pL+", r"[[:alpha:]]+", r"\xE9", r"\w+", r"\b.", r"\p{Word}+"),
]


def stage(kind: str, **fields: Any) -> dict[str, Any]:
    return {"type": kind, **fields}


def split(pattern: str, syntax: str) -> dict[str, Any]:
    return stage("Split", pattern={"Regex": {"pattern": pattern, "syntax": syntax}})


def added(content: str, *flags: str) -> dict[str, Any]:
    names = ("single_word", "lstrip", "rstrip", "normalized", "special", "control")
    return {"id": 0, "content": content} | {name: name in flags for name in names}


def models() -> dict[str, Any]:
    """The first spells out each byte, and marks the characters that start no piece."""
    vocab = {f"<0x{byte:02X}>": byte for byte in range(256)}
    options = {"byte_level": False, "byte_fallback": True, "continuing_subword_prefix": "#"}
    saved = Tokenizer.from_file(FIXTURES / "pipelines/gpt2/tokenizer.json").to_str()
    words = {"unk_token": "?", "continuing_subword_prefix": "", "max_input_chars_per_word": None}
    return {
        "spelling": stage("BPE", vocab=vocab, merges=[], **options),
        "bytes": json.loads(saved)["model"],
        "words": stage("WordPiece", vocab={"?": 0, "a": 1, "aaaa": 2}, **words),
    }


def shapes() -> Iterator[tuple[str, dict[str, Any], list[str]]]:
    """A model's name, the rest of a file, and texts."""
    tokens = {"added_tokens": [added("<s>", "special", "control"), added("tide", "normalized")]}
    strip = {"normalizer": stage("Strip", strip_left=True, strip_right=False)}
    at_marks = stage("Split", pattern={"String": MARK}, behavior="MergedWithNext")
    for match in ("only_space", "any_unicode"):
        for prepend in ("always", "first", "never"):
            marks = stage("Metaspace", replacement=MARK, prepend=prepend, whitespace_match=match)
            for rest in ({"pre_tokenizer": at_marks}, strip):
                yield "spelling", tokens | rest | {"piece_normalizer": marks}, SPACES
    for model in ("bytes", "spelling"):
        for cut in (None, stage("Digits"), split(r"\s*\S+", "fancy_regex")):
            prefix = {"piece_normalizer": stage("PrefixSpace"), "pre_tokenizer": cut}
            yield model, tokens | prefix, ["the 12 tides<s>and", " the"]

    for syntax in ("oniguruma", "fancy_regex"):
        for pattern in PATTERNS:
            text = "aB C\n12345 \u00df\u00e9\u00b2\u200d\nSS"
            yield "spelling", {"pre_tokenizer": split(pattern, syntax)}, [text]
    yield "spelling", {"pre_tokenizer": split(r"\d{3,1}", "oniguruma")}, ["12345"]
    bert = {"clean_text": True, "handle_chinese_chars": True, "strip_accents": None}
    for normalizer in (
        *map(stage, ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")),
        stage("BertNormalizer", lowercase=True, **bert),
        stage("Replace", pattern={"String": ""}, content="x"),
    ):
        yield "spelling", {"normalizer": normalizer}, NEWER[:2]
    for cut in (
        *map(stage, ("BertPreTokenizer", "Punctuation", "Digits")),
        stage("Punctuation", behavior="Contiguous"),
        stage("FixedLength", length=0),
    ):
        yield "spelling", {"pre_tokenizer": cut}, NEWER[2:]

    matched = [added("a-b", "single_word"), added("-b"), added("<R>", "rstrip"), added(" x")]
    yield "spelling", {"added_tokens": matched}, ["xa-b a-b", "<R>  x", "\u0898a-b"]
    lowered = {
        "normalizer": stage("Lowercase"),
        "decoder": stage("Fuse"),
        "added_tokens": [added("<UP>", "special", "normalized"), added("caf\u00e9\u0120")],
    }
    for model in ("bytes", "spelling"):
        yield model, lowered, ["the <Up> caf\u00e9\u0120"]
    single = [{"ids": [2, 0]}, {"seq": "A"}, {"ids": [0], "type_id": 1}]
    framing = stage("TemplateProcessing", single=single, pair=[*single, {"seq": "B", "type_id": 1}])
    yield "words", {"post_processor": framing}, ["a" * 101]


def compact(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def main() -> None:
    known, rows = models(), []
    for model, members, texts in shapes():
        file = {"version": "2.0", "model": known[model]} | members
        reference = Tokenizer.from_str(json.dumps(file)).compile()
        answers = []
        for text in texts:
            ids = list(reference.encode(text).ids)
            answers.append({"text": text, "ids": ids})
            if model != "spelling" or "decoder" in members:
                answers[-1]["decoded"] = reference.decode(ids, skip_special_tokens=False)
                answers[-1]["decoded_skipping"] = reference.decode(ids, skip_special_tokens=True)
        rows.append(compact({"model": model, "members": compact(members)[1:-1], "texts": answers}))
    listed = compact({name: compact(model) for name, model in known.items()})
    text = f'{{"models":{listed},"files":[\n' + ",\n".join(rows) + "\n]}\n"
    (FIXTURES / "version_2.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
