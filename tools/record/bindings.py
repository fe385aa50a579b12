"""Records what the Swift tests and tests/consumers expect, from transformers and tokenizers.
It needs $TOKLOAD_TEST_DATA, for llm-jp: a Unigram model under a generic class name."""

import json
import os
from pathlib import Path
from typing import Any, Literal

from tokenizers import Encoding, Tokenizer
from training import ROOT
from transformers import PreTrainedTokenizerFast
from transformers.utils import get_json_schema

TEXTS = [
    "Hello, world!",
    "",
    "今日の満潮は午後6時12分です。",
    "吾輩は猫である。名前はまだ無い。\nどこで生れたかとんと見当がつかぬ。",
    "  ﾊﾝｶｸと全角ＡＢＣ、𠮷野家🌊 don't  stop .",
]
MESSAGES = [{"role": "user", "content": 'When is "high" water? 潮/'}]
TOOLS = [{"type": "function", "function": {"name": "tide/table", "strict": True}, "limit": 3}]
TEMPLATE = "{{ messages[0].content }}{{ tools | tojson }}{{ depth + 1 }}{{ think is false }}"

# Prints whole tools and calls, as those of Qwen, Hermes and Mistral do.
CALLING_TEMPLATE = (
    "{% for tool in tools or [] %}{{ tool | tojson }}\n{% endfor %}"
    "{% for m in messages %}<|im_start|>{{ m.role }}\n"
    "{% if m.role == 'assistant' %}{% generation %}"
    "{% if m.reasoning_content %}<think>{{ m.reasoning_content }}</think>{% endif %}"
    "{{ m.content }}{% for call in m.tool_calls %}"
    "<tool_call>{{ call.function | tojson }}</tool_call>{% endfor %}<|im_end|>{% endgeneration %}"
    "{% else %}{{ m.content }}<|im_end|>{% endif %}{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
ANSWER = {
    "role": "assistant",
    "content": "One moment.",
    "reasoning_content": "Look it up.",
    "tool_calls": [
        {
            "type": "function",
            "function": {"name": "tide_table", "arguments": {"depth": 2.0, "type": "high"}},
        }
    ],
}
VALUES = [1.0, 1e-05, 3, True, None, 'a"\\\n\x01/\u6f6e', {"b": 1, "a": [2.5]}]

RESPONSE_TEMPLATE = {
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "content": {"open": "<a>", "close": "</a>"},
        "tide": {"open": "<t>", "close": "</t>", "content": "json"},
        'in "m"': {"open": "<m>", "close": "</m>", "content": "float"},
    },
}
DESCRIBED_OUTPUT = '<a>\ufeffHigh.</a><t>{"z": 1.0, "type": ["a\\\\", ":\\"}, "]}</t><m>2.0</m>'

PLACE = "Jos\u00e9 \U0001f468\u200d\U0001f467 in Zu\u0308rich"
WORDS = ["Jos\u00e9", " the sea ", "\U0001f600"]


def tide_table(type: Literal["high", "low"], depth: float, days: list[int] | None = None) -> str:
    """Gives the tides.

    Args:
        type: Which ones.
        depth: In metres.
        days: Days from now.
    """
    raise NotImplementedError


def encodings(reference: Any) -> list[dict[str, Any]]:
    rows = []
    for text in TEXTS:
        ids = reference.encode(text)
        rows.append(
            {
                "text": text,
                "ids": ids,
                "bare": reference.encode(text, add_special_tokens=False),
                "tokens": reference.tokenize(text),
                "decoded": reference.decode(ids, clean_up_tokenization_spaces=False),
                "skipping": reference.decode(ids, True, clean_up_tokenization_spaces=False),
            }
        )
    return rows


def chats(reference: Any) -> dict[str, list[int]]:
    def ids(**options: Any) -> list[int]:
        return list(reference.apply_chat_template(MESSAGES, return_dict=False, **options))

    return {
        "prompt": ids(add_generation_prompt=True),
        "bare": ids(),
        "custom": ids(chat_template=TEMPLATE, tools=TOOLS, depth=2, think=False),
    }


def described(reference: Any) -> dict[str, Any]:
    """The content is given as bytes, since Foundation drops the mark that it starts with."""
    message = reference.parse_response(DESCRIBED_OUTPUT, RESPONSE_TEMPLATE, prefix="")
    config = {"chat_template": CALLING_TEMPLATE, "response_template": RESPONSE_TEMPLATE}
    return {
        "config": json.dumps(config),
        "output": DESCRIBED_OUTPUT,
        "content": list(message.pop("content").encode()),
        "fields": {name: json.dumps(value) for name, value in message.items()},
    }


def calling(reference: Any) -> dict[str, Any]:
    def apply(messages: list[Any], **options: Any) -> Any:
        tools = [get_json_schema(tide_table)]
        return reference.apply_chat_template(messages, tools, None, CALLING_TEMPLATE, **options)

    prompt = apply(MESSAGES, tokenize=False, add_generation_prompt=True)
    text = apply([*MESSAGES, ANSWER], tokenize=False)
    masked = apply([*MESSAGES, ANSWER], return_assistant_tokens_mask=True)
    return {
        "template": CALLING_TEMPLATE,
        "text": text,
        "ids": masked["input_ids"],
        "mask": masked["assistant_masks"],
        "output": text.removeprefix(prompt),
        "described": described(reference),
        "values": reference.apply_chat_template(
            MESSAGES, chat_template="{{ values | tojson }}", values=VALUES, tokenize=False
        ),
    }


def window(encoding: Encoding) -> dict[str, Any]:
    spans = zip(encoding.offsets, encoding.sequence_ids, strict=True)
    return {
        "ids": encoding.ids,
        "offsets": [None if sequence is None else offset for offset, sequence in spans],
        "wordIds": encoding.word_ids,
        "sequenceIds": encoding.sequence_ids,
        "typeIds": encoding.type_ids,
        "attentionMask": encoding.attention_mask,
        "specialTokensMask": encoding.special_tokens_mask,
        "overflowing": [window(rest) for rest in encoding.overflowing],
    }


def windows(pipeline: str) -> dict[str, Any]:
    """Offsets count code points."""
    path = ROOT / "tests/fixtures/pipelines" / pipeline / "tokenizer.json"
    reference = Tokenizer.from_file(str(path))
    made = {
        "text": reference.encode(PLACE),
        "words": reference.encode(WORDS, WORDS[::-1], is_pretokenized=True),
    }
    reference.enable_truncation(16, stride=2, strategy="only_second")
    reference.enable_padding(direction="left", pad_id=1, pad_type_id=3, pad_to_multiple_of=6)
    made["pair"] = reference.encode("the sea", f"the water is in the world of {PLACE}")
    return {name: window(encoding) for name, encoding in made.items()}


def main() -> None:
    example = PreTrainedTokenizerFast.from_pretrained(ROOT / "examples/tokenizer")
    llm_jp = PreTrainedTokenizerFast.from_pretrained(
        Path(os.environ["TOKLOAD_TEST_DATA"]) / "models/llm-jp"
    )
    parts = {
        "example": encodings(example),
        "llm-jp": encodings(llm_jp),
        "chat": chats(example),
        "calling": calling(example),
        "windows": {pipeline: windows(pipeline) for pipeline in ("bert", "roberta")},
    }
    lines = (f'"{name}": {json.dumps(part, ensure_ascii=False)}' for name, part in parts.items())
    (ROOT / "tests/fixtures/bindings.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
