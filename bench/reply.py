#!/usr/bin/env python3
"""Times the parsing of a streamed reply, an id at a time, beside transformers'
get_response_parser, and prints a Markdown table."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from transformers import PreTrainedTokenizerFast
from transformers.cli.serving.utils import _RESPONSE_TEMPLATE_FALLBACKS

Message = dict[str, Any]
ROUNDS = 3
PARAMETERS = {"type": "object", "properties": {"text": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "save", "parameters": PARAMETERS}}]
QUESTION = {"role": "user", "content": "When is high water?"}


def replies(words: list[str]) -> dict[str, Message]:
    thought, text = " ".join(words[:400]), " ".join(words[400:600])
    call = {"type": "function", "function": {"name": "save", "arguments": {"text": text}}}
    return {
        "reasoning and an answer": {"reasoning_content": thought, "content": text},
        "a call": {"reasoning_content": " ".join(words[:20]), "content": "", "tool_calls": [call]},
    }


def essence(message: Message) -> list[Any]:
    calls = [call["function"]["arguments"] for call in message.get("tool_calls", [])]
    calls = [json.loads(call) if isinstance(call, str) else call for call in calls]
    return [message.get("content") or "", message.get("reasoning_content"), calls]


def time_transformers(tokenizer: Any, prompt: str, pieces: list[Any]) -> tuple[float, Message]:
    """Each piece is a list of one id, or the text of one. Making the parser is not timed."""
    times = []
    for _ in range(5):
        as_ids = isinstance(pieces[0], list)
        parser = tokenizer.get_response_parser(prefix=prompt, tools=TOOLS, token_ids=as_ids)
        start = time.perf_counter_ns()
        for piece in pieces:
            parser.feed(piece)
        message = parser.finalize()[0]
        times.append((time.perf_counter_ns() - start) / len(pieces))
    return statistics.median(times), message


def time_tokload(program: str, folder: Path, ids: list[int], expected: Message) -> list[float]:
    request = {"messages": [QUESTION], "tools": TOOLS, "add_generation_prompt": True}
    given = json.dumps({"request": json.dumps(request | {"enable_thinking": True}), "ids": ids})
    output = subprocess.check_output([program, folder], input=given, text=True)
    *times, message = output.split("\n", 3)
    if essence(json.loads(message)) != essence(expected):
        raise SystemExit(f"{folder}: the message differs from transformers'")
    return [float(figure) for figure in times]


def measure(program: str, model: Path, model_type: str, words: list[str], scratch: Path) -> None:
    tokenizer: Any = PreTrainedTokenizerFast.from_pretrained(model)
    tokenizer.response_template = next(
        template for types, template in _RESPONSE_TEMPLATE_FALLBACKS.items() if model_type in types
    )
    tokenizer.save_pretrained(scratch)
    options = {"tools": TOOLS, "tokenize": False, "enable_thinking": True}
    prompt = tokenizer.apply_chat_template([QUESTION], add_generation_prompt=True, **options)
    for name, reply in replies(words).items():
        whole = tokenizer.apply_chat_template([QUESTION, {"role": "assistant", **reply}], **options)
        ids = tokenizer.encode(whole[len(prompt) :].rstrip(), add_special_tokens=False)
        rounds = []
        for _ in range(ROUNDS):
            theirs, expected = time_transformers(tokenizer, prompt, [[one] for one in ids])
            from_text, _ = time_transformers(
                tokenizer, prompt, [tokenizer.decode(one) for one in ids]
            )
            ours = [time_tokload(program, folder, ids, expected) for folder in (scratch, model)]
            rounds.append([theirs, from_text, *ours[0][:2], *ours[1]])
        best = [min(column) for column in zip(*rounds, strict=True)]
        figures = " | ".join(f"{figure:.0f}" for figure in best)
        print(
            f"| {model.name} | {name} | {len(ids)} | {figures} | {best[0] / max(best[2:-1]):.0f}x |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the built bench_reply")
    parser.add_argument("text", type=Path, help="prose to fill the replies with")
    parser.add_argument(
        "models", nargs="+", metavar="FOLDER:MODEL_TYPE", help="such as Qwen3-8B:qwen3"
    )
    options = parser.parse_args()
    words = options.text.read_text(encoding="utf-8").split()

    ours = "C++ | C | Derived, C++ | Derived, C | A new parser"
    print(f"| Model | Reply | Ids | transformers | Given text | {ours} | Speed-up |")
    print("|---|---|" + "--:|" * 9)
    for model in options.models:
        folder, model_type = model.rsplit(":", 1)
        with tempfile.TemporaryDirectory() as scratch:
            measure(options.program, Path(folder), model_type, words, Path(scratch))


if __name__ == "__main__":
    main()
