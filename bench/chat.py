#!/usr/bin/env python3
"""Times messages to ids, beside transformers' apply_chat_template, and prints a Markdown table."""

import argparse
import itertools
import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizerFast

Request = dict[str, Any]
WORDS_IN_MESSAGE = 30
REQUESTS_BY_LENGTH = {2: 1500, 200: 15}
AGENT_REQUESTS = 150
TOOLS = 4
WARM_UP = 1 / 3
ROUNDS = 3


def make_requests(words: Iterator[str], length: int, count: int) -> list[Request]:
    """A system message, then users' and assistants' by turns. No text is used twice."""

    def message(at: int) -> dict[str, str]:
        role = "system" if at == 0 else "user" if at % 2 else "assistant"
        return {"role": role, "content": " ".join(itertools.islice(words, WORDS_IN_MESSAGE))}

    return [
        {"messages": [message(at) for at in range(length)], "add_generation_prompt": True}
        for _ in range(count)
    ]


def make_agent_request(words: Iterator[str]) -> tuple[Request, Request]:
    """Tools, a question, a call and its result: as transformers needs them, and as clients send
    them, with content in parts, a null, and arguments as text."""

    def text(count: int = WORDS_IN_MESSAGE) -> str:
        return " ".join(itertools.islice(words, count))

    def tool(at: int) -> Request:
        properties = {name: {"type": "string", "description": text(8)} for name in ("port", "day")}
        schema = {"type": "object", "properties": properties, "required": ["port"]}
        function = {"name": f"tool_{at}", "description": text(15), "parameters": schema}
        return {"type": "function", "function": function}

    def request(question: Any, content: str | None, arguments: Any) -> Request:
        call = {
            "id": "call00001",
            "type": "function",
            "function": {"name": "tool_0", "arguments": arguments},
        }
        messages = [
            {"role": "user", "content": question},
            {"role": "assistant", "content": content, "tool_calls": [call]},
            {"role": "tool", "content": result, "tool_call_id": "call00001"},
        ]
        return {"messages": messages, "tools": tools, "add_generation_prompt": True}

    tools, asked, given, result = (
        [tool(at) for at in range(TOOLS)],
        text(),
        {"port": text(2)},
        text(),
    )
    parts = [{"type": "text", "text": asked}]
    return request(asked, "", given), request(parts, None, json.dumps(given, ensure_ascii=False))


def typical(nanoseconds: list[float]) -> float:
    """The median after the warm-up, in microseconds."""
    return statistics.median(nanoseconds[int(len(nanoseconds) * WARM_UP) :]) / 1000


def time_transformers(tokenizer: Any, requests: list[Request]) -> tuple[float, list[int]]:
    times: list[float] = []
    sums = []
    for request in requests:
        start = time.perf_counter_ns()
        ids = tokenizer.apply_chat_template(
            request["messages"], request.get("tools"), add_generation_prompt=True, return_dict=False
        )
        times.append(time.perf_counter_ns() - start)
        sums.append(sum(ids))
    return typical(times), sums


def time_tokload(command: list[str], requests: list[Request]) -> tuple[float, list[int]]:
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    output = subprocess.check_output(command, input=lines, text=True)
    rows = [line.split() for line in output.splitlines()]
    return typical([float(row[0]) for row in rows]), [int(row[1]) for row in rows]


def time_round(
    tokenizer: Any, command: list[str], pairs: list[tuple[Request, Request]]
) -> list[float]:
    """The figures for transformers, which is given the first of each pair, and for values, JSON and
    rendering alone."""
    theirs, expected = time_transformers(tokenizer, [first for first, _ in pairs])
    figures = [theirs]
    for way in ("values", "json", "render"):
        ours, sums = time_tokload([*command, way], [second for _, second in pairs])
        if way != "render" and sums != expected:
            raise SystemExit(f"{command[1]}: the ids differ from transformers'")
        figures.append(ours)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built bench_chat")
    parser.add_argument("text", type=Path, help="prose to fill the messages with")
    parser.add_argument("models", type=Path, nargs="+", help="folders with a chat template")
    options = parser.parse_args()
    words = options.text.read_text(encoding="utf-8").split()
    needed = ROUNDS * WORDS_IN_MESSAGE * sum(a * b for a, b in REQUESTS_BY_LENGTH.items())
    needed += ROUNDS * AGENT_REQUESTS * (TOOLS + 3) * WORDS_IN_MESSAGE
    if len(words) < needed:
        parser.error(f"{options.text} has fewer than {needed} words")

    print("| Model | Messages | transformers | Values | JSON | Rendering alone | Speed-up |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    loads = []
    for model in options.models:
        tokenizer = PreTrainedTokenizerFast.from_pretrained(model, model_max_length=2**30)
        unused = iter(words)
        command = [options.program, str(model)]
        rounds: dict[str, list[list[float]]] = {}
        for _ in range(ROUNDS):
            shapes = {
                str(length): [(one, one) for one in make_requests(unused, length, count)]
                for length, count in REQUESTS_BY_LENGTH.items()
            }
            if "tools" in tokenizer.chat_template:
                shapes["3, with tools"] = [
                    make_agent_request(unused) for _ in range(AGENT_REQUESTS)
                ]
            for name, pairs in shapes.items():
                rounds.setdefault(name, []).append(time_round(tokenizer, command, pairs))
        for name, rows in rounds.items():
            best = [min(column) for column in zip(*rows, strict=True)]
            figures = " | ".join(f"{figure:.1f}" for figure in best)
            print(f"| {model.name} | {name} | {figures} | {best[0] / best[1]:.0f}x |")
        load, learn = (time_tokload([*command, way], [{}] * 30)[0] for way in ("load", "learn"))
        loads.append(f"| {model.name} | {load:.0f} | {learn:.0f} |")
    print("\n| Model | Loading the template | With learning its habits |\n|---|--:|--:|")
    print("\n".join(loads))


if __name__ == "__main__":
    main()
