"""Builds tests/fixtures/tensors.json: what transformers makes of some batches, for the tiny
tokenizers that pipelines.py built."""

from collections.abc import Iterator
from typing import Any

from training import ROOT, save_rows
from transformers import PreTrainedTokenizerFast

FIXTURES = ROOT / "tests/fixtures"
PIPELINES = ("bert", "roberta", "unigram-template")
MAX_LENGTH = 12
PLACE = "Jos\u00e9 \U0001f600 in Z\u00fcrich"
LONG, LONGER = "the water is in the world " * 9, "and the other one " * 14
WORDS = ["Jos\u00e9", "", " the sea ", "\U0001f600", "it's", "<mask>"]

# The options of a call to transformers, and its inputs. A text that is a list is of words.
CALLS: list[tuple[dict[str, Any], list[list[Any]]]] = [
    ({}, [["the"], [""], [LONG]]),
    ({"max_length": 24}, [[PLACE], ["the"]]),
    ({}, [[LONG, LONGER], [LONGER, LONG], [LONG, LONG], ["the", LONG]]),
    ({"max_length": 13}, [[LONG, LONGER], [LONGER, LONG]]),
    ({"truncation": "only_second"}, [["the", LONG]]),
    ({"truncation_side": "left", "padding_side": "left"}, [[LONG], ["the"]]),
    ({"padding": "max_length"}, [["the"]]),
    ({"pad_to_multiple_of": 4, "add_special_tokens": False}, [["the water is"]]),
    ({"max_length": 24}, [[WORDS], [["the"]]]),
    ({}, [[WORDS, LONG.split()]]),
]


def rows(pipeline: str) -> Iterator[dict[str, Any]]:
    for options, inputs in CALLS:
        tokenizer = PreTrainedTokenizerFast(
            tokenizer_file=str(FIXTURES / "pipelines" / pipeline / "tokenizer.json"),
            model_max_length=MAX_LENGTH,
            pad_token="</s>",
            **{name: value for name, value in options.items() if name.endswith("_side")},
        )
        batch = tokenizer(
            *map(list, zip(*inputs, strict=True)),
            is_split_into_words=isinstance(inputs[0][0], list),
            return_token_type_ids=True,
            return_offsets_mapping=True,
            **{"truncation": True, "padding": True}
            | {name: value for name, value in options.items() if not name.endswith("_side")},
        )
        words = [word for at in range(len(inputs)) for word in batch.word_ids(at)]
        offsets = [offset for row in batch["offset_mapping"] for offset in row]
        yield {
            "pipeline": pipeline,
            "options": options,
            "inputs": inputs,
            **{
                name: [value for row in batch[name] for value in row]
                for name in ("input_ids", "attention_mask", "token_type_ids")
            },
            "word_ids": [-1 if word is None else word for word in words],
            "offset_begins": [begin for begin, _ in offsets],
            "offset_ends": [end for _, end in offsets],
        }


if __name__ == "__main__":
    save_rows([row for name in PIPELINES for row in rows(name)], FIXTURES / "tensors.json")
