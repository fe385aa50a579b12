"""What AutoTokenizer makes of folders. families.py runs this under each release of transformers.

It reads a list of jobs on standard input, and writes for each an object of answers, which is empty
if this release cannot load the folder."""

import contextlib
import json
import sys
from typing import Any

from transformers import AutoTokenizer

ROLES = ["bos", "eos", "unk", "pad", "sep", "cls", "mask"]
NO_LIMIT = 10**9


def encode_as_chosen(folder: str, text: str, choice: dict[str, Any]) -> Any:
    tokenizer = AutoTokenizer.from_pretrained(folder)
    language = choice.get("language")
    if hasattr(tokenizer, "set_prefix_tokens"):
        tokenizer.set_prefix_tokens(language, choice.get("task"), choice.get("timestamps"))
    elif language is not None:
        setattr(tokenizer, "tgt_lang" if choice.get("target") else "src_lang", language)
    return tokenizer(**{"text_target" if choice.get("target") else "text": text})["input_ids"]


def answer(job: dict[str, Any]) -> dict[str, Any]:
    """The key of each answer is its question, in JSON."""
    answers: dict[str, Any] = {}
    tokenizer = AutoTokenizer.from_pretrained(job["folder"])

    def ask(question: dict[str, Any], call: Any, *arguments: Any, **options: Any) -> Any:
        with contextlib.suppress(Exception):  # Some classes take no plain text, or no pair.
            return answers.setdefault(json.dumps(question), call(*arguments, **options))
        return None

    for text in job["texts"]:
        if ids := ask({"encode": text}, tokenizer.encode, text):
            plain = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
            ask({"decode": ids}, tokenizer.decode, ids, **plain)
    pair = job["texts"][:2]
    ask({"pair": pair}, tokenizer.encode, *pair)
    for choice in job["choices"]:
        ask({"encode": pair[0]} | choice, encode_as_chosen, job["folder"], pair[0], choice)
    for tokens in job["transcripts"]:
        ids = tokenizer.convert_tokens_to_ids(tokens)
        for timed in (False, True):
            options = {"skip_special_tokens": True, "decode_with_timestamps": timed}
            ask({"decode": ids, "timestamps": timed}, tokenizer.decode, ids, **options)
    for role in ROLES:
        ask({"role": role}, getattr, tokenizer, f"{role}_token_id")
    if tokenizer.model_max_length < NO_LIMIT:
        ask({"fact": "max_length"}, int, tokenizer.model_max_length)
    ask({"fact": "padding_side"}, str, tokenizer.padding_side)
    return answers


def main() -> None:
    results = []
    for job in json.load(sys.stdin):
        try:
            results.append(answer(job))
        except Exception as failure:
            print(f"{job['folder']}: {failure!r}"[:200], file=sys.stderr)
            results.append({})
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
