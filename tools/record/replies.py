#!/usr/bin/env python3
"""Records tests/fixtures/reply: turns as transformers renders them with small templates of each
kind of syntax, what its parse_response makes of outputs, and what Python's regex module matches."""

import json
from pathlib import Path
from typing import Any

import regex
from transformers.utils.chat_parsing import parse_response
from transformers.utils.chat_template_utils import render_jinja_template

FOLDER = Path(__file__).resolve().parents[2] / "tests/fixtures/reply"
Message = dict[str, Any]

TYPES = {"boat": "string", "code": "string", "nights": "integer", "fee": "number"}
TYPES |= {"power": "boolean", "crew": "array", "berth": "object"}
PARAMETERS = {"type": "object", "properties": {k: {"type": v} for k, v in TYPES.items()}}
TOOLS = [
    {"type": "function", "function": {"name": name, "description": "", "parameters": PARAMETERS}}
    for name in ("book", "tide.table")
]

# A template is FRAME with these parts in the place of those in capitals. `c` is a call's function.
FRAME = (
    "{{ tools|tojson if tools }}{% for m in messages %}<|from|>{{ m.role }}\n"
    "{% if m.role == 'assistant' %}THOUGHTANSWER{% for call in m.tool_calls or [] %}"
    "{% set c = call.function %}CALL{% endfor %}{% else %}{{ m.content }}{% endif %}<|eot|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|from|>assistant\nPROMPT{% endif %}"
)
IF_THOUGHT = "{% if m.reasoning_content %}"
USUAL = {
    "THOUGHT": IF_THOUGHT + "<muse>\n{{ m.reasoning_content }}\n</muse>\n{% endif %}",
    "ANSWER": "{{ m.content }}",
    "PROMPT": "",
}
EACH = "{% for k, v in c.arguments.items() %}"
PLAIN = "{{ v if v is string else v|tojson }}"
SYNTAXES = {
    "keyed": {"CALL": '<use>\n{"tool": "{{ c.name }}", "with": {{ c.arguments|tojson }}}\n</use>'},
    "listed": {
        "CALL": "{{ '[USE][' if loop.first else ', ' }}{{ call|tojson }}{{ ']' if loop.last }}",
        "THOUGHT": "<muse>{{ m.reasoning_content }}</muse>",
        "PROMPT": "<muse>{{ '</muse>' if not enable_thinking }}",
    },
    "name as key": {"CALL": "<use>{{ {c.name: c.arguments}|tojson }}</use>"},
    "bare": {"CALL": "{{ c|tojson }}"},
    "named": {"CALL": "[USE]{{ c.name }}[ID]{{ call.id }}[WITH]{{ c.arguments|tojson }}"},
    "numbered": {
        "CALL": "{{ '<uses>' if loop.first }}<use>fn.{{ c.name }}:{{ loop.index0 }}\n```\n"
        "{{ c.arguments|tojson }}\n```</use>{{ '</uses>' if loop.last }}"
    },
    "own quotes": {
        "CALL": "<use>{{ c.name }}{{ '{' }}" + EACH + "{{ k }}:{% if v is string %}<q>{{ v }}<q>"
        "{% else %}{{ v|tojson }}{% endif %}{{ ',' if not loop.last }}{% endfor %}}</use>"
    },
    "python": {
        "CALL": "{{ '<use>[' if loop.first else ', ' }}{{ c.name }}(" + EACH + "{{ k }}="
        "{{ ([v]|string)[1:-1] }}{{ ', ' if not loop.last }}{% endfor %})"
        "{{ ']</use>' if loop.last }}"
    },
    "tags": {
        "CALL": "<use>\n<fn={{ c.name }}>\n" + EACH + "<arg={{ k }}>\n{{ v }}\n</arg>\n{% endfor %}"
        "</fn>\n</use>"
    },
    "typed tags": {
        "CALL": '<|in|>use "{{ c.name }}" {{ loop.index }}<|:|>' + EACH + '<|in|>arg "{{ k }}" '
        "{{ 'text' if v is string else 'list' if v is sequence else 'other' }}<|:|>" + PLAIN + ""
        "<|out|>arg<|:|>{% endfor %}<|out|>use<|:|>",
        "THOUGHT": "{% if enable_thinking %}<|in|>muse<|:|>{{ m.reasoning_content }}"
        "<|out|>muse<|:|>{% endif %}",
        "ANSWER": "<|in|>say<|:|>{{ m.content }}<|out|>say<|:|>",
        "PROMPT": "<|in|>{{ 'muse' if enable_thinking else 'say' }}<|:|>",
    },
    "key as tag": {
        "CALL": '<use name="{{ c.name }}">' + EACH + "<{{ k }}>" + PLAIN + "</{{ k }}>{% endfor %}"
        "</use>"
    },
    "channels": {
        "CALL": "{{ '<|end|><|from|>assistant ' if m.content or not loop.first }}"
        "to=fn.{{ c.name }}<|kind|>use json<|body|>{{ c.arguments|tojson }}",
        "THOUGHT": IF_THOUGHT + "<|kind|>muse<|body|>{{ m.reasoning_content }}<|end|>"
        "<|from|>assistant {% endif %}",
        "ANSWER": "{% if m.content %}<|kind|>say<|body|>{{ m.content }}{% endif %}",
    },
}


def template_of(parts: dict[str, str]) -> str:
    return str(regex.sub("THOUGHT|ANSWER|CALL|PROMPT", lambda at: (USUAL | parts)[at[0]], FRAME))


def call(name: str, **arguments: Any) -> Message:
    function = {"name": name, "arguments": arguments}
    return {"id": f"id{len(name):07}", "type": "function", "function": function}


BOOK = call("book", boat="L'\u00cele", code="0417", nights=3, fee=2.5, power=True, crew=["A", "B"])
AWKWARD = call("book", boat='  "a", \\n </use> <use> </arg> }]) <|eot|>\n\tb', berth={"a": [None]})
MESSAGES: list[Message] = [
    {"content": "At six, if 3 < 4 {and} [so] on.\n\nBring a coat \u2602."},
    {"content": "At six.", "reasoning_content": "Look it up."},
    {"content": "", "tool_calls": [BOOK, call("tide.table")]},
    {"content": "One moment.", "reasoning_content": "Look it up.", "tool_calls": [AWKWARD]},
]


def turns() -> Message:
    def output_of(template: str, message: Message) -> str:
        ask = {"role": "user", "content": "When?"}
        variables = {"tools": TOOLS, "enable_thinking": "reasoning_content" in message}
        prompt, whole = (
            render_jinja_template(
                [messages], chat_template=template, add_generation_prompt=not ends, **variables
            )[0][0]
            for ends, messages in enumerate(([ask], [ask, {"role": "assistant", **message}]))
        )
        assert whole.startswith(prompt)
        return str(whole[len(prompt) :])

    templates = {name: template_of(parts) for name, parts in SYNTAXES.items()}
    syntaxes = {
        name: {"template": template, "outputs": [output_of(template, one) for one in MESSAGES]}
        for name, template in templates.items()
    }
    return {"tools": TOOLS, "messages": MESSAGES, "syntaxes": syntaxes}


NAMED = {"type": "function", "function": {"name": "{name}", "arguments": "{content}"}}
EACH_NAMED = {"type": "function", "function": {"name": "{name}", "arguments": "{arguments}"}}
CONTENT = {"content": {"close_pattern": r"\s*<\|eot\|>|$"}}


def calls(content: str, **rest: Any) -> Message:
    field = {"open_pattern": r"<use (?P<name>[\w.]+)>", "close": "</use>", "repeats": True}
    return CONTENT | {"tool_calls": field | {"content": content, "transform": NAMED} | rest}


TAG = r"<(?P<key>\w+)(?: as=(?P<kind>\w+))?>(?P<value>.*?)</(?P=key)>"
BY_KIND = {"group": "kind", "parsers": {"json": {"name": "json"}, "int": {"name": "int"}}}
# The fields of a response_template, and outputs.
DESCRIBED: list[tuple[Message, list[str]]] = [
    (
        CONTENT | {"thinking": {"open": ["<m>", "<m>!"], "close": "</m>"}},
        ["<m>! a </m>\n b\u00a0<|eot|>", "<m> cut", "a < <m", ""],
    ),
    (
        CONTENT | {"reasoning_content": {"open_pattern": r"(?=[\s\S]*?</m>)", "close": "</m>"}},
        ["a </ b</m>c<|eot|>", "only an answer, </m\n"],
    ),
    (
        {
            "content": {"open": "<a>", "close": "</a>", "repeats": True, "join": " | "},
            "score": {"open": "<s>", "close": "</s>", "content": "int", "repeats": True},
            "ratio": {"open": "<r>", "close": "</r>", "content": "float"},
            "sure": {"open": "<b>", "close": "</b>", "content": "bool"},
            "note": {"open": "<n>", "close": "</n>", "content_args": {"strip": False}},
        },
        ["x<a> 1 </a>y<s>+1_0</s><a>2</a><s> 3</s><r>.5</r><b>TRUE</b><n> n </n>", "<n></n><b>"],
    ),
    (
        calls("json"),
        ['a<use book>{"nights": "3", "code": "4", "fee": "2.5", "x": "\\u00e9\\n"}</use><|eot|>'],
    ),
    (
        calls("json", content_args={"unquoted_keys": True, "string_delims": [["<q>", "</q>"]]}),
        ['<use book>{boat:<q>a"\\, b:</q>, crew:["c, d:"]}</use><use tide.table>{}'],
    ),
    (
        calls("xml-inline", content_args={"tag_pattern": TAG, "merge_duplicates": True}),
        [
            "<use book><nights>3.0</nights> x <power> 0</power><crew>[1]</crew><code>7</code>"
            "<fee>1</fee><fee>x</fee><berth>[]</berth><other>1</other></use>"
        ],
    ),
    (
        calls("xml-inline", content_args={"tag_pattern": TAG, "value_parser_by": BY_KIND}),
        ["<use book><nights>3</nights><boat as=json>[1]</boat><a as=int>07</a><a>b</a></use>"],
    ),
    (
        calls(
            "kv-lines",
            content_args={
                "kv_sep": "=",
                "value_parser": {"name": "json", "args": {"allow_non_json": True}},
            },
        ),
        ["<use book>\n boat = a=b \nnothing\nx=[1]\npower=True</use>"],
    ),
    (
        calls("python-call-list", repeats=False, transform=EACH_NAMED, transform_each=True),
        [
            "<use all>[book(boat='a\\'', berth={'a': [None, -1.5]}, nights=\"2\"), "
            "tide.table()]</use>"
        ],
    ),
    (
        calls(
            "json",
            open_pattern="<use>",
            transform={"function": {"name": "{content.f.n}", "arguments": "{content.a}"}},
        ),
        ['<use>{"a": {"boat": "x"}, "f": {"n": "book"}}</use>'],
    ),
]


def described() -> list[Message]:
    rows = []
    for fields, outputs in DESCRIBED:
        defaults = {"role": "assistant", "note": "none"} if "note" in fields else {}
        template = {"start_anchor": "<|from|>assistant\n", "defaults": defaults, "fields": fields}
        parsed = {text: parse_response(text, template, prefix="", tools=TOOLS) for text in outputs}
        rows.append({"template": json.dumps(template), "parsed": parsed})
    return rows


PATTERNS = [
    *(r"a+?b", r"\s*<(?P<n>\w+)>", r"(?P<n>a|ab)(?P<m>c|bcd)?", r"(a)(?P<n>.)(?P=n)", r"^a|b$"),
    *(r"(?<=\))\s*\n(?P<n>[\w.-]+)\(", r"(?P<n>.*?)(?=</e>)", r"b\Z", r"[[\]&&a]+", r"\bab\b"),
    *(r"<(?!(?:(?!b).)*e>)", r"(?i)AB{1,2}", r"(?:a|b|\s)++c", r"(?P<n>x)|(?P<n>\u00e9)\<"),
    *(r"(?m)^\w+$", r"(?P<n>\s+)\s<", r"(?:a*)*c"),
]
TEXTS = ["aab <e> abcd ab", "f()\n g.h(aaxx</e>b\n", "]&[ \u00e9<" + " " * 12 + "<b", "ab\nabc\nab"]


def matches() -> Message:
    def first(pattern: str, text: str) -> Any:
        match = regex.search(pattern, text, regex.DOTALL)
        return match and [text[: match.start()], match[0], match.groupdict()]

    return {pattern: {text: first(pattern, text) for text in TEXTS} for pattern in PATTERNS}


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, rows in {"turns": turns(), "described": described(), "matches": matches()}.items():
        (FOLDER / f"{name}.json").write_text(json.dumps(rows) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
