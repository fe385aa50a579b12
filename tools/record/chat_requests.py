"""Records what transformers makes of requests that a template takes only in another spelling, once
they are spelled so by hand, and its masks of the assistant's tokens."""

import json
from typing import Any

from chat_templates import FIXTURES, TOOL, Request, render
from training import save_rows
from transformers import PreTrainedTokenizerFast

TOOLS = [{"type": "function", "function": TOOL}]
ARGUMENTS = {"port": 'S\xe8te "FR"', "days": [7, 2.5]}
TEXT_ARGUMENTS = json.dumps(ARGUMENTS, ensure_ascii=False)


def says(role: str, content: Any, **fields: Any) -> Request:
    return {"role": role, "content": content, **fields}


def parts(*texts: str) -> list[Request]:
    return [{"type": "text", "text": text} for text in texts]


def calls(arguments: Any, content: str | None = None) -> Request:
    call = {"id": "c1", "function": {"name": "tide_table", "arguments": arguments}}
    return says("assistant", content, tool_calls=[call])


def turns(body: str, start: str = "") -> str:
    """`body` writes a message `m`."""
    return start + "{% for m in messages %}<|{{ m.role }}|>" + body + "<|end|>{% endfor %}"


def each_call(expression: str) -> str:
    return (
        "{% for c in m.tool_calls %}{% set f = c.function %}{{ f.name + "
        + expression
        + " }}{% endfor %}"
    )


ASK = says("user", "When?")
IMAGE = {"type": "image_url", "image_url": {"url": "tide.png"}}
EACH_PART = "{% for p in m.content %}{{ '<note>' if p.type == 'image' else p.text }}{% endfor %}"
LEADING_SYSTEM = (
    "{{ m.content if m.role in ['user', 'assistant'] or (m.role == 'system' and loop.first) }}"
)
CALLS_OR_TEXT = (
    "{% if 'tool_calls' in m %}"
    + each_call("f.arguments | tojson")
    + "{% else %}{{ m.content }}{% endif %}"
)

# What it shows, a template, what a client sends, and the same as that template takes it. The last
# is None where transformers' prompt is sound as it is. A list stands for the messages alone.
CASES: list[tuple[str, str, Any, Any]] = [
    (
        "parts that would be printed",
        turns("{{ m.content }}"),
        [says("user", parts("a", "b"))],
        [says("user", "a\nb")],
    ),
    (
        "parts that would be refused",
        turns("{{ '' + m.content }}"),
        [says("user", parts("a"))],
        [says("user", "a")],
    ),
    ("a string for parts", turns(EACH_PART), [ASK], [says("user", parts("When?"))]),
    ("parts that are taken", turns(EACH_PART), [says("user", parts("a", "b"))], None),
    (
        "only a first part is read",
        turns("{{ m.content[0].text }}"),
        [says("user", parts("a", "b"))],
        [says("user", parts("a\nb"))],
    ),
    (
        "an image by OpenAI's name",
        turns(EACH_PART),
        [says("user", [IMAGE, *parts("a")])],
        [says("user", [{"type": "image"}, *parts("a")])],
    ),
    ("null fields", turns("{{ m }}"), [says("user", "a", name=None)], None),
    (
        "null content that would be printed",
        turns("{{ m.get('content') }}"),
        [ASK, says("assistant", None)],
        [ASK, says("assistant", "")],
    ),
    (
        "a refusal",
        turns("{{ m.content }}"),
        [ASK, says("assistant", None, refusal="No")],
        [ASK, says("assistant", "No")],
    ),
    (
        "an empty list of calls",
        turns(CALLS_OR_TEXT),
        [ASK, says("assistant", "Six", tool_calls=[])],
        [ASK, says("assistant", "Six")],
    ),
    (
        "arguments that would be quoted twice",
        turns(CALLS_OR_TEXT),
        [ASK, calls(TEXT_ARGUMENTS)],
        [ASK, calls(ARGUMENTS)],
    ),
    ("empty arguments", turns(CALLS_OR_TEXT), [ASK, calls("")], [ASK, calls({})]),
    ("arguments that are no JSON", turns(CALLS_OR_TEXT), [ASK, calls('{"port')], None),
    (
        "arguments as text",
        turns("{{ m.content }}" + each_call("f.arguments")),
        [ASK, calls(ARGUMENTS)],
        [ASK, calls(TEXT_ARGUMENTS)],
    ),
    (
        "arguments in either form",
        turns("{{ m.content }}" + each_call("f.arguments | string")),
        [ASK, calls(ARGUMENTS), calls("{ }")],
        None,
    ),
    (
        "text beside a call",
        turns(CALLS_OR_TEXT),
        [ASK, calls(ARGUMENTS, "Wait")],
        [ASK, says("assistant", "Wait"), calls(ARGUMENTS)],
    ),
    (
        "a developer that would vanish",
        turns(LEADING_SYSTEM),
        [says("developer", "a"), ASK],
        [says("system", "a"), ASK],
    ),
    ("a developer that is written", turns("{{ m.content }}"), [says("developer", "a"), ASK], None),
    (
        "a second system message",
        turns(LEADING_SYSTEM),
        [says("system", "a"), says("developer", "b"), ASK],
        [says("system", "a\n\nb"), ASK],
    ),
    (
        "text that the template edits",
        turns("{{ m.content | upper | tojson }}"),
        [says("user", 'a\n"b"')],
        None,
    ),
    (
        "reasoning under transformers' names",
        turns("{{ m }}"),
        [ASK, says("assistant", "Six", reasoning="Hm")],
        None,
    ),
    (
        "reasoning under the third name",
        turns("{{ m.reasoning }}{{ m.content }}"),
        [ASK, says("assistant", "Six", thinking="Hm")],
        [ASK, says("assistant", "Six", reasoning="Hm")],
    ),
    (
        "reasoning as a part",
        turns("{{ m.thinking }}/{{ m.content }}"),
        [ASK, says("assistant", [{"type": "thinking", "thinking": "Hm"}, *parts("Six")])],
        [ASK, says("assistant", "Six", thinking="Hm")],
    ),
    (
        "a result that is data",
        turns("{{ '' + m.content }}"),
        [ASK, says("tool", {"high": 6})],
        [ASK, says("tool", '{"high": 6}')],
    ),
    (
        "a result that is printed as data",
        turns("{{ m.content | tojson }}"),
        [ASK, says("tool", [{"type": "high", "at": 6}])],
        None,
    ),
    (
        "a result with no name",
        turns(
            "{{ m.name + m.content if m.role == 'tool' else m.content }}"
            + each_call("f.arguments | tojson")
        ),
        [ASK, calls(ARGUMENTS), says("tool", "6", tool_call_id="c1")],
        [ASK, calls(ARGUMENTS), says("tool", "6", name="tide_table")],
    ),
    (
        "a tool with only a name",
        turns(
            "{{ m.content }}",
            "{% for t in tools or [] %}{{ t.function.name + t.function.description }}{% endfor %}",
        ),
        {"messages": [ASK], "tools": [{"function": {"name": "f"}}]},
        {"messages": [ASK], "tools": [{"function": {"name": "f", "description": ""}}]},
    ),
    (
        "a template that needs a list of tools",
        turns("{{ m.content }}", "{{ tools | length }}"),
        [ASK],
        {"messages": [ASK], "tools": []},
    ),
    (
        "tools that are withheld",
        turns("{{ m.content }}", "{{ tools | tojson if tools }}"),
        {"messages": [ASK], "tools": TOOLS, "tool_choice": "none"},
        [ASK],
    ),
    (
        "keyword arguments",
        turns("{{ m.content }}", "{{ a }}{{ b }}"),
        {"chat_template_kwargs": {"a": 1, "b": 2}, "messages": [ASK], "a": 0},
        {"messages": [ASK], "a": 1, "b": 2},
    ),
    (
        "continued reasoning",
        turns("{{ m.thinking }}/{{ m.content }}"),
        {
            "messages": [ASK, says("assistant", "", reasoning="Hm ")],
            "continue_final_message": "reasoning",
        },
        None,
    ),
]


def adaptation_cases() -> list[Request]:
    cases = []
    for about, template, sent, spelled in CASES:
        given, taken = (
            {"messages": one} if isinstance(one, list) else one for one in (sent, spelled or sent)
        )
        text = render(template, taken)
        assert text is not None, about
        cases.append(
            {"about": about, "template": template, "request": json.dumps(given), "text": text}
        )
    return cases


def mask_cases() -> list[Request]:
    """Each template is also tested without its tags, and should then give the same mask."""
    tokenizer: Any = PreTrainedTokenizerFast.from_pretrained(FIXTURES / "tokenizer")
    answer = (
        "{% generation %}{{ m.content }}"
        + each_call("f.arguments | tojson")
        + "<|end|>{% endgeneration %}"
    )
    turn = "{% if m.role == 'assistant' %}" + answer + "{% else %}{{ m.content }}<|end|>{% endif %}"
    prompt = "{{ '<|assistant|>' if add_generation_prompt }}"
    templates = [
        "{% for m in messages %}<|{{ m.role }}|>" + turn + "{% endfor %}" + prompt,
        "{% for m in messages %}<|{{ m.role }}|>" + turn + "{% endfor %}<|assistant|>",
        "{% for m in messages %}"
        + turn
        + "{{ '<|assistant|>' if m.role != 'assistant' }}{% endfor %}",
    ]
    messages = [
        says("system", "Be brief."),
        ASK,
        says("assistant", "At six \u6f6e"),
        ASK,
        calls(ARGUMENTS, ""),
        says("tool", "6"),
        says("assistant", "When?"),
    ]
    cases = []
    for template in templates:
        answers = tokenizer.apply_chat_template(
            messages, chat_template=template, return_dict=True, return_assistant_tokens_mask=True
        )
        cases.append(
            {
                "template": template,
                "request": json.dumps({"messages": messages}),
                "ids": answers["input_ids"],
                "mask": answers["assistant_masks"],
            }
        )
    return cases


def main() -> None:
    save_rows(adaptation_cases(), FIXTURES / "adaptations.json")
    save_rows(mask_cases(), FIXTURES / "masks.json")


if __name__ == "__main__":
    main()
