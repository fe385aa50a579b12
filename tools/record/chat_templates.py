"""Records what transformers makes of chat templates: those written for the tests, and the
published ones in $TOKLOAD_TEST_DATA."""

import json
import os
import re
from pathlib import Path
from typing import Any

from tokenizers import decoders, pre_tokenizers, processors
from training import ROOT, save, save_rows, train
from transformers import PreTrainedTokenizerFast
from transformers.utils.chat_template_utils import _normalize_chat_messages, render_jinja_template

FIXTURES = ROOT / "tests/fixtures/chat"
MODELS = ("llama3", "qwen3", "gemma3", "deepseek-v3", "phi-3")
Request = dict[str, Any]

USER = {"role": "user", "content": " When is high water? \u6f6e\n"}
TOOL = {
    "name": "tide_table",
    "description": 'High and low water at a port, such as "S\xe8te".',
    "parameters": {"type": "object", "required": ["port"], "properties": {}},
}
VARIABLES: Request = {
    "messages": [USER],
    "s": "H\xe9llo w\u00f6rld",
    "n": [3, 1, 2],
    "d": {"b": 1, "a": 3, "C": 2},
    "rows": [["x", 1], ["y", 2]],
    "big": 2**64 + 1,
    "tool": TOOL,
    "people": [
        {"name": "b", "age": 30, "town": "X"},
        {"name": "c", "age": 20},
        {"name": "A", "age": 30, "town": "x"},
    ],
}

# Like some published templates, this one looks for markup in what users write.
TURNS = (
    "{% for message in messages %}"
    "<|{{ 'tool' if message.content is string and message.content.startswith('<result>') "
    "else message.role }}|>\n"
    "{{ message.content | trim if message.content is string else message.content | tojson }}"
    "{% if message.role == 'tool' %}<result>{{ message.name }}{% endif %}<|end|>\n"
    "{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>\n<think>{% endif %}"
)
TEMPLATES = {
    "default": "{{ bos_token }}" + TURNS,
    "tool_use": "{{ bos_token }}Tools: {{ tools | tojson }}\n" + TURNS,
}


def requests() -> list[Request]:
    """Ordinary conversations, of every shape that templates treat differently."""
    system = {"role": "system", "content": "Answer briefly."}
    answer = {"role": "assistant", "content": "<think>\nLook it up.\n</think>\n\nAt six. "}
    result = {"role": "tool", "tool_call_id": "abcdefghi", "name": "tide_table", "content": "6:02"}
    parts = {"role": "user", "content": [{"type": "text", "text": "And tomorrow?"}]}
    tools = [{"type": "function", "function": TOOL}]

    def call(content: str | None, arguments: Any) -> Request:
        function = {"name": "tide_table", "arguments": arguments}
        calls = [{"id": "abcdefghi", "type": "function", "function": function}]
        return {"role": "assistant", "content": content, "tool_calls": calls}

    prompted: list[Request] = [
        {"messages": [USER]},
        {"messages": [system, USER, answer, USER], "enable_thinking": False},
        {"messages": [parts]},
        {"messages": [system, USER], "tools": tools},
        {"messages": [USER, call("", {"port": "Brest", "depth": 2.5}), result], "tools": tools},
        {"messages": [USER, call(None, '{"port": "Brest"}'), result]},
    ]
    return [
        *(request | {"add_generation_prompt": True} for request in prompted),
        {"messages": [USER, answer], "bos_token": "<s>", "eos_token": "</s>"},
        {"messages": [USER, answer | {"content": "At "}], "continue_final_message": True},
    ]


def render(template: str, request: Request) -> str | None:
    """The prompt, or None if transformers refuses."""
    others = {name: value for name, value in request.items() if name != "messages"}
    try:
        rendered: Any = render_jinja_template(
            [_normalize_chat_messages(request["messages"])], chat_template=template, **others
        )
    except Exception:  # Jinja passes on whatever Python raises.
        return None
    return str(rendered[0][0])


def is_sound(prompt: str | None, request: Request) -> bool:
    """Whether the prompt holds all that one of requests() says, and nothing garbled."""
    said = json.dumps(request)
    words = ("high water?", "briefly", "At", "tomorrow", "low water", "Brest", "6:02")
    return (
        prompt is not None
        and all(word in prompt for word in words if word in said)
        and not re.search(r"""\{['"]type['"]: ['"]text|\\"port\\"|(?<!= )None""", prompt)
    )


def language_cases() -> list[Request]:
    lines = (FIXTURES / "language.txt").read_text(encoding="ascii").splitlines()
    templates = [
        line.replace("<LF>", "\n").replace("<CR>", "\r").replace("<TAB>", "\t")
        for line in lines
        if line and not line.startswith("#")
    ]
    return [{"template": text, "text": render(text, VARIABLES)} for text in templates]


def continuation_cases() -> list[Request]:
    bodies = [
        "{{ m.content }}",
        "{{ m.content | trim }}",
        "{{ m.content | upper }}",
        "{{ m.thought }}|{{ m.content }}",
        "{% for part in m.content %}{{ part.text }};{% endfor %}",
    ]
    parts = [{"text": "At"}, {"text": "six "}, {"type": "image"}]
    finals: list[tuple[Any, bool | str]] = [
        ("At six ", True),
        ("", True),
        (None, True),
        (parts, True),
        (parts[2:], True),
        ("At six", "thought"),
    ]
    cases = []
    for body in bodies:
        template = "{% for m in messages %}<{{ m.role }}> " + body + "</>{% endfor %}"
        for content, field in finals:
            final = {"role": "assistant", "content": content, "thought": "Look"}
            request = {"messages": [USER, final], "continue_final_message": field}
            text = render(template, request)
            cases.append({"template": template, "request": json.dumps(request), "text": text})
    return cases


def write_small_tokenizer(folder: Path) -> None:
    tokenizer = train("ByteLevel", 300, None, pre_tokenizers.ByteLevel(add_prefix_space=False))
    roles = ("system", "user", "assistant", "tool", "end")
    tokenizer.add_special_tokens(["<s>", "<pad>", *(f"<|{role}|>" for role in roles)])
    tokenizer.add_tokens(["<think>", "<result>", "<note>", "tide"])
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A", special_tokens=[("<s>", tokenizer.token_to_id("<s>"))]
    )
    save(tokenizer, folder)
    templates = [{"name": name, "template": text} for name, text in TEMPLATES.items()]
    config = {"bos_token": "<s>", "pad_token": "<pad>", "chat_template": templates}
    (folder / "tokenizer_config.json").write_text(json.dumps(config, indent=2) + "\n")


def ids_from(folder: Path) -> list[list[int] | None]:
    """For each request, the ids, or None if transformers refuses or its prompt is not sound."""
    tokenizer: Any = PreTrainedTokenizerFast.from_pretrained(folder)
    answers: list[list[int] | None] = []
    for request in requests():
        others = {name: value for name, value in request.items() if name != "messages"}
        try:
            ids = tokenizer.apply_chat_template(request["messages"], return_dict=False, **others)
        except Exception:  # As in render.
            ids = None
        answers.append(ids if ids and is_sound(tokenizer.decode(ids), request) else None)
    return answers


def checksum(text: str | None) -> int | None:
    """FNV-1a."""
    if text is None:
        return None
    value = 2166136261
    for byte in text.encode():
        value = (value ^ byte) * 16777619 % 2**32
    return value


def published_texts(folder: Path) -> list[Request]:
    """Templates that print the date are left out."""
    templates = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.jinja")}
    rows = []
    for name, text in sorted(templates.items()):
        prompts = [render(text, request) for request in requests()]
        sound = [at for at, request in enumerate(requests()) if is_sound(prompts[at], request)]
        if "strftime_now" not in text:
            rows.append({"name": name, "checksums": list(map(checksum, prompts)), "sound": sound})
    return rows


def main() -> None:
    (FIXTURES / "language_request.json").write_text(json.dumps(VARIABLES) + "\n")
    save_rows(language_cases(), FIXTURES / "language.json")
    save_rows(continuation_cases(), FIXTURES / "continuation.json")
    save_rows([json.dumps(request) for request in requests()], FIXTURES / "requests.json")
    write_small_tokenizer(FIXTURES / "tokenizer")
    save_rows(ids_from(FIXTURES / "tokenizer"), FIXTURES / "ids.json")

    data = Path(os.environ["TOKLOAD_TEST_DATA"])
    ids = [{"name": name, "ids": ids_from(data / "models" / name)} for name in MODELS]
    save_rows(ids, FIXTURES / "published_ids.json")
    save_rows(published_texts(data / "templates"), FIXTURES / "published_texts.json")


if __name__ == "__main__":
    main()
