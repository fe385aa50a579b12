"""Records what the Java tests expect, from `tokenizers` (which DJL wraps) and transformers."""

import json
from typing import Any

from tokenizers import Tokenizer
from training import ROOT
from transformers import PreTrainedTokenizerFast

EXAMPLE = "examples/tokenizer"
BERT = "tests/fixtures/pipelines/bert"
ROBERTA = "tests/fixtures/pipelines/roberta"

SHORT = "High water \U0001f30a at six"
LONG = "The tide turns twice a day, and the harbour's boats \U00020bb7 rise and fall with it."
TEXTS = [
    "",
    "Hello, world!",
    "a\x00b \U0001f30a\U0001f30a c\x00",
    "caf\xe9 \xff Latin-1",
    "今日の満潮 прилив <|im_end|> end",
    "half \ud83c of a pair \udf0a\ud83c",
]
# Each has its own way from Java to C++. A pair lies across the end of a piece of 4,096 units.
REPEATED = [("tide 潮 \U0001f30a\ud83c ", 60), ("wave ", 1638), ("ab\U0001f30a\xe9", 2500)]
REPEATED += [("a\U0001f30a", 3000)]

MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": "An old question."},
    {"role": "assistant", "content": "An old answer."},
    {"role": "user", "content": 'When is "high" water?\\\t\x00\x1f\n潮\U0001f30a'},
]
TOOLS = [{"type": "function", "limit": 3, "depths": [1.5, 2], "strict": True, "unit": None}]
TEMPLATE = "{{ messages[0].content }}{{ tools | tojson }}{{ depth + 1 }}{{ think is false }}"


def well_formed(text: str) -> str:
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def units(text: str, position: int) -> int:
    return len(text[:position].encode("utf-16-le")) // 2


def load(model: str) -> Any:
    return Tokenizer.from_file(str(ROOT / model / "tokenizer.json"))


def described(encoding: Any, texts: list[str], is_words: bool) -> dict[str, Any]:
    def span(at: int) -> list[int] | None:
        sequence = encoding.sequence_ids[at]
        if sequence is None or encoding.special_tokens_mask[at]:
            return None
        text = texts[encoding.word_ids[at] if is_words else sequence]
        return [units(text, position) for position in encoding.offsets[at]]

    spans = [span(at) for at in range(len(encoding))]
    return {
        "ids": encoding.ids,
        "tokens": encoding.tokens,
        "typeIds": encoding.type_ids,
        "wordIds": [-1 if word is None else word for word in encoding.word_ids],
        "sequenceIds": [
            -1 if place is None else sequence
            for place, sequence in zip(spans, encoding.sequence_ids, strict=True)
        ],
        "attentionMask": encoding.attention_mask,
        "specialTokenMask": encoding.special_tokens_mask,
        "spans": spans,
    }


def batch(
    model: str,
    inputs: list[list[str]],
    options: dict[str, str],
    truncation: dict[str, Any] | None = None,
    padding: dict[str, Any] | None = None,
    is_words: bool = False,
) -> dict[str, Any]:
    """`options` are DJL's, and `truncation` and `padding` what DJL makes of them."""
    reference = load(model)
    if truncation:
        reference.enable_truncation(**truncation)
    if padding is not None:
        pad = reference.token_to_id("<|pad|>") or 0  # With no pad token, DJL pads with 0.
        reference.enable_padding(pad_id=pad, pad_token=reference.id_to_token(pad), **padding)
    case = str.lower if "doLowerCase" in options else str
    mended = [[case(well_formed(text)) for text in texts] for texts in inputs]
    encodings = reference.encode_batch(
        [texts if is_words else texts[0] if len(texts) == 1 else tuple(texts) for texts in mended],
        is_pretokenized=is_words,
        add_special_tokens="addSpecialTokens" not in options,
    )
    rows = []
    for encoding, texts in zip(encodings, mended, strict=True):
        windows = encoding.overflowing if "withOverflowingTokens" in options else []
        row = described(encoding, texts, is_words)
        row["exceeds"] = bool(encoding.overflowing)
        row["overflowing"] = [described(window, texts, is_words) for window in windows]
        row["decoded"] = reference.decode(encoding.ids, "addSpecialTokens" in options)
        rows.append(row)
    return {"model": model, "options": options, "inputs": inputs, "words": is_words, "rows": rows}


def batches() -> list[dict[str, Any]]:
    texts, two = [[text] for text in TEXTS], [[SHORT], [LONG]]
    pairs = [[SHORT, LONG], ["Tide?", ""]]
    exact = len(load(BERT).encode(SHORT))
    return [
        batch(EXAMPLE, texts, {"padding": "false"}),
        batch(EXAMPLE, texts[:2], {}, padding={}),
        batch(BERT, texts, {}, padding={}),
        batch(ROBERTA, pairs, {}, padding={}),
        batch(BERT, pairs, {"addSpecialTokens": "false", "padding": "do_not_pad"}),
        batch(ROBERTA, [[SHORT]], {"doLowerCase": "true"}),
        batch(BERT, [["High", "\U0001f30a water", "tides"]], {}, is_words=True),
        batch(BERT, two, {"maxLength": str(exact)}, {"max_length": exact}, {}),
        batch(BERT, two, {"maxLength": "40", "modelMaxLength": "8"}, {"max_length": 8}, {}),
        batch(BERT, [[LONG]], {"maxLength": "8", "truncation": "false"}),
        batch(BERT, pairs, {"maxLength": "12.0"}, {"max_length": 12}, {}),
        batch(
            BERT,
            [[SHORT, LONG]],
            {"maxLength": "32", "truncation": "only_second", "stride": "2"}
            | {"withOverflowingTokens": "true"},
            {"max_length": 32, "strategy": "only_second", "stride": 2},
            {},
        ),
        batch(
            BERT,
            [[LONG, SHORT]],
            {"maxLength": "24", "truncation": "ONLY_FIRST"},
            {"max_length": 24, "strategy": "only_first"},
        ),
        batch(BERT, [[SHORT]], {"padToMultipleOf": "16"}, padding={"pad_to_multiple_of": 16}),
        batch(
            BERT,
            two,
            {"maxLength": "20", "padding": "max_length", "padToMultipleOf": "8"},
            {"max_length": 24},
            {"length": 24},
        ),
    ]


def plain_ids() -> list[dict[str, Any]]:
    reference, literal = load(EXAMPLE), load(EXAMPLE)
    literal.encode_special_tokens = True
    rows = []
    for text in TEXTS:
        mended = well_formed(text)
        ids = reference.encode(mended).ids
        rows.append(
            {
                "text": text,
                "ids": ids,
                "bare": reference.encode(mended, add_special_tokens=False).ids,
                "literal": literal.encode(mended).ids,
                "decoded": reference.decode(ids, skip_special_tokens=False),
                "skipping": reference.decode(ids, skip_special_tokens=True),
            }
        )
    return rows


def long_texts() -> list[dict[str, Any]]:
    """The ids are given by Java's Arrays.hashCode."""
    rows = []
    for text, times in REPEATED:
        code = 1
        for token in load(EXAMPLE).encode(well_formed(text * times)).ids:
            code = (31 * code + token) % 2**32
        rows.append({"text": text, "times": times, "hash": code})
    return rows


def example() -> dict[str, Any]:
    reference = PreTrainedTokenizerFast.from_pretrained(ROOT / EXAMPLE)

    def ids(messages: list[dict[str, str]], **options: Any) -> list[int]:
        return list(reference.apply_chat_template(messages, return_dict=False, **options))

    return {
        "size": len(reference),
        "roles": {
            role: getattr(reference, f"{role}_token_id") for role in ("bos", "eos", "pad", "mask")
        },
        "imEnd": reference.convert_tokens_to_ids("<|im_end|>"),
        "messages": MESSAGES,
        "prompt": ids(MESSAGES, add_generation_prompt=True),
        "rendered": reference.apply_chat_template(
            MESSAGES, add_generation_prompt=True, tokenize=False
        ),
        "lastTurn": ids([MESSAGES[0], MESSAGES[-1]], add_generation_prompt=True),
        "template": TEMPLATE,
        "tools": json.dumps(TOOLS),
        "custom": ids(MESSAGES[:1], chat_template=TEMPLATE, tools=TOOLS, depth=2, think=False),
    }


def main() -> None:
    parts = {"batches": batches(), "ids": plain_ids(), "long": long_texts(), "example": [example()]}
    lists = (
        f'"{name}": [\n' + ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows) + "]"
        for name, rows in parts.items()
    )
    (ROOT / "tests/fixtures/java.json").write_text("{\n" + ",\n".join(lists) + "\n}\n")


if __name__ == "__main__":
    main()
