"""Chat in both directions."""

import json
import pickle
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pytest

from tokload import ChatTemplate, ReplySyntax, TemplateError, Tokenizer

# As in tools/record/bindings.py.
MESSAGES = [{"role": "user", "content": 'When is "high" water? 潮/'}]
TOOLS = [{"type": "function", "function": {"name": "tide/table", "strict": True}, "limit": 3}]
TEMPLATE = "{{ messages[0].content }}{{ tools | tojson }}{{ depth + 1 }}{{ think is false }}"

CALLING_TEMPLATE = (
    "{{ tools | tojson if tools }}{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}"
    "{% for call in m.tool_calls %}<call>{{ {'name': call.function.name, "
    "'arguments': call.function.arguments} | tojson }}</call>{% endfor %}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def test_recorded_prompts(tokenizer: Tokenizer, fixtures: Path) -> None:
    expected = json.loads((fixtures / "bindings.json").read_bytes())["chat"]
    chat = ChatTemplate(tokenizer)
    assert chat.encode(MESSAGES, add_generation_prompt=True) == expected["prompt"]
    assert chat.encode((MappingProxyType(MESSAGES[0]),), tools=None) == expected["bare"]
    assert chat.render(MESSAGES) == tokenizer.decode(expected["bare"])
    custom = pickle.loads(pickle.dumps(ChatTemplate(tokenizer, template_text=TEMPLATE)))
    assert custom.encode(MESSAGES, tools=TOOLS, depth=2, think=False) == expected["custom"]


def test_recorded_mask(fixtures: Path) -> None:
    expected = json.loads((fixtures / "chat/masks.json").read_bytes())[0]
    tokenizer = Tokenizer.load(fixtures / "chat/tokenizer")
    chat = ChatTemplate(tokenizer, template_text=expected["template"])
    encoding = chat.encode_full(**json.loads(expected["request"]), assistant_mask=True)
    assert (encoding.ids, encoding.assistant_mask) == (expected["ids"], expected["mask"])


def test_budget(tokenizer: Tokenizer) -> None:
    chat = ChatTemplate(tokenizer)
    last = chat.encode(MESSAGES)
    history = [*MESSAGES, {"role": "assistant", "content": "At six."}, *MESSAGES]
    fitted = chat.encode_full(history, max_tokens=len(last))
    assert fitted == (chat.render(MESSAGES), last, None, 2)
    assert chat.encode(history, max_tokens=len(last)) == last
    assert chat.render(history, max_tokens=len(last)) == chat.render(MESSAGES)


def test_what_users_write_stays_text(tokenizer: Tokenizer) -> None:
    messages = [{"role": "user", "content": "<|eos|>"}]
    assert tokenizer.info.eos_id not in ChatTemplate(tokenizer).encode(messages)
    assert tokenizer.info.eos_id in ChatTemplate(tokenizer, trusted_roles=["user"]).encode(messages)


def test_supports(tokenizer: Tokenizer) -> None:
    assert ChatTemplate(tokenizer).supports().system
    assert not ChatTemplate(tokenizer).supports().tool_calls
    support = ChatTemplate(tokenizer, template_text=CALLING_TEMPLATE).supports()
    assert support.tools and support.parallel_tool_calls and not support.reasoning
    with pytest.raises(TemplateError, match="not today"):
        ChatTemplate(tokenizer, template_text="{{ raise_exception('not today') }}").render(MESSAGES)


def test_reply(tokenizer: Tokenizer) -> None:
    output = 'See 🌊.<call>{"name": "tide", "arguments": {"port": "Sète"}}</call><|im_end|>'
    ids = tokenizer.encode(output, add_special=False)
    syntax = pickle.loads(pickle.dumps(ReplySyntax(tokenizer, template_text=CALLING_TEMPLATE)))
    tools = [{"type": "function", "function": {"name": "tide"}}]
    splits: list[Any] = [ids, np.array(ids), [ids], [np.array(ids)], output, [output.encode()]]
    for pieces in splits:
        parser = syntax.start(MESSAGES, tools=tools, add_generation_prompt=True)
        deltas = [parser.push(piece) for piece in pieces]
        assert "".join(delta.get("content", "") for delta in deltas) == "See 🌊."
        assert parser.finish_reason == "tool_calls" and parser.finish() == {}
        (call,) = parser.message["tool_calls"]
        assert call["function"]["name"] == "tide"
        assert json.loads(call["function"]["arguments"]) == {"port": "Sète"}


def test_a_reply_that_is_cut_off(tokenizer: Tokenizer) -> None:
    parser = ReplySyntax(tokenizer).start(MESSAGES, add_generation_prompt=True)
    assert parser.push("At six<|im") == {"content": "At six"}
    assert parser.finish_reason is None
    assert parser.finish() == {"content": "<|im"}
    assert parser.finish_reason == "length"
