"""Writes the cases named spm-corner-*: tiny models on which `sentencepiece` 0.2.3 differs from the
older release that the tests link."""

import json
import random
from typing import Any

import sentencepiece
from sentencepiece import sentencepiece_model_pb2 as proto
from training import ROOT

NORMAL, UNKNOWN, USER_DEFINED, UNUSED, BYTE = 1, 2, 4, 5, 6
UNIGRAM, BPE, WORD, CHAR = 1, 2, 3, 4


def record(name: str, about: str, kind: int, pieces: list[Any], texts: list[str]) -> None:
    model = proto.ModelProto()
    model.trainer_spec.model_type = kind
    model.trainer_spec.byte_fallback = any(piece[2] == BYTE for piece in pieces)
    model.normalizer_spec.add_dummy_prefix = False
    for text, score, piece_kind in [("<unk>", 0, UNKNOWN), *pieces]:
        model.pieces.add(piece=text, score=score, type=piece_kind)
    reference = sentencepiece.SentencePieceProcessor(model_proto=model.SerializeToString())
    case = {
        "about": about,
        "load": "tokenizer.model",
        "oracle": f"sentencepiece {sentencepiece.__version__}",
        "encode": [{"text": text, "ids": reference.encode(text)} for text in texts],
    }
    folder = ROOT / f"tests/fixtures/cases/spm-corner-{name}"
    folder.mkdir(exist_ok=True)
    (folder / "tokenizer.model").write_bytes(model.SerializeToString())
    (folder / "case.json").write_text(json.dumps(case) + "\n", encoding="utf-8")


def normal(**scores: float) -> list[Any]:
    return [(text.replace("_", "\u2581"), score, NORMAL) for text, score in scores.items()]


def main() -> None:
    choose = random.Random(1)
    words = " ".join("a" * choose.randrange(1, 8) for _ in range(300))
    about = "Sums are floats that start again past 100,000, and their rounding settles ties."
    pieces = normal(_=-700.3, a=-1300.7, aa=-1900.1, aaa=-3100.9)
    record("large-sums", about, UNIGRAM, pieces, [words, "a" * 400])

    about = "A user-defined piece scores a tenth for each byte but one."
    pieces = [(text, 0, USER_DEFINED) for text in ("ab", "bcd", "\u00e9a")]
    pieces += normal(a=-0.05, b=-1, c=-0.01, d=-0.01, cd=-0.01) + [("\u00e9", -0.01, NORMAL)]
    record("user-defined", about, UNIGRAM, pieces, ["abcd", "\u00e9ab"])

    pieces = normal(a=-1, b=-2, c=-3, ab=-0.0, bc=0.0)
    record("signed-zero", "A score of 0 merges before one of -0.", BPE, pieces, ["abc"])

    about = "With byte fallback, U+0000 is its byte even if it is a piece."
    pieces = [(f"<0x{byte:02X}>", 0, BYTE) for byte in range(256)]
    record("zero-piece", about, BPE, [*pieces, *normal(_=-1, a=-2), ("\0", -3, NORMAL)], ["a\0a"])

    about = "A character that only an unused piece spells is unknown, though it can merge."
    pieces = [*normal(_=-1, a=-2, ab=-3), ("b", -4, UNUSED), ("\u00e9", -5, UNUSED)]
    for name, kind in (("bpe", BPE), ("char", CHAR), ("word", WORD)):
        record(f"unused-{name}", about, kind, pieces, ["b", "ab ba", "a\u00e9a", "bb?"])


if __name__ == "__main__":
    main()
