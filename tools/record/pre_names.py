"""Records the words that the stages behind each GGUF `pre` name make of one text, into
tests/fixtures/pre_names.json. No pattern comes from tokload's own table.

Usage: TOKLOAD_TEST_DATA=FOLDER pre_names.py PATTERNS.json

Where a published tokenizer.json is at hand, its own stages run. For other names the stages are put
together here from PATTERNS.json, a list of {"pattern": ..., "used_by": [publisher, ...]}.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from patterns import tiktoken_case
from tokenizers import Regex, Tokenizer, pre_tokenizers
from training import ROOT, save_rows

TEXT = (
    "It's THEY'RE we'll camelCase HTTPServer o'clock don'T .get(x_y) 1 12 1234567 a1234b 3.14"
    " \u0661\u0662\u0663\u0664 x\u00b2 $5+`~|^<=>/\n/a;\n\n b ,!?\u2026 (c)\r\n\t d    e  \n"
    "caf\u00e9 e\u0301a \u0939\u093f\u0902\u0926\u0940 \u0e44\u0e17\u0e22 \u041c\u0438\u0440"
    " a\u4e2d\u6587\u3067\u30ab\uff0c\u3002\ud55c\uae00b \u3105\U0001f600\u200cz"
    " <sentinel:12>IMGIMGABZ" + " " * 22 + "end \n "
)

MODELS = {
    "gpt-2": "gpt2",
    "roberta-bpe": "roberta",
    "modern-bert": "modernbert",
    "starcoder": "granite-code",
    "falcon": "falcon",
    "llama-bpe": "llama3",
    "dbrx": "olmo2",
    "qwen2": "qwen3",
    "qwen35": "qwen3.5",
    "gpt-4o": "gpt-oss",
    "tekken": "mistral-nemo",
    "deepseek-v3": "deepseek-v3",
    "afmoe": "trinity",
    "gemma4": "gemma3",
    "clip": "clip",
}
TIKTOKEN = {"cl100k": "tiktoken-cl100k", "kimi-k2": "tiktoken-kimi-k2"}

# Each pattern by who uses it and by how it starts, in the order in which they apply.
LLAMA_CPP, QUOTED = "llama.cpp pre: ", "llama.cpp quoted original: "
DIGIT = (LLAMA_CPP + "deepseek_coder", r"\p{N}")


def in_llama_cpp(name: str, *starts: str) -> list[tuple[str, str]]:
    return [(LLAMA_CPP + name, start) for start in starts or [""]]


SPLITS = {
    "jais-2": [(QUOTED + "jais2", "")],
    "seed-coder": [("ByteDance-Seed/Seed-Coder-8B-Base", "")],
    "bailingmoe": [("inclusionAI/LLaDA2.1-mini", "")],
    "minimax-m2": [("MiniMaxAI/MiniMax-M2", "")],
    "exaone-moe": [(QUOTED + "exaone_moe", "")],
    "minicpm5": [(LLAMA_CPP + "minicpm5", r"\p{N}"), (QUOTED + "minicpm5", "")],
    "tiny_aya": in_llama_cpp("tiny_aya", r"\d", "[^"),
    "default": in_llama_cpp("default", r"[\p{P}", "'s", r"\p{N}", "[0-9]"),
    "chameleon": in_llama_cpp("chameleon", "<s", "(IMG", r"([\t", r"\p{N}", r"[\p{P}", "'s"),
    "glm4": in_llama_cpp("chatglm4"),
    "stablelm2": in_llama_cpp("stablelm2/qwen2/hunyuan/solar_open"),
    "laguna": in_llama_cpp("laguna", "[^", "(?:"),
    "youtu": in_llama_cpp("youtu", "[\uac00", "[^"),
    # DeepSeek LLM's own tokenizer sets each digit apart, where llama.cpp keeps runs of them.
    "deepseek-llm": [
        *in_llama_cpp("deepseek_llm", "[\r", r"\s?[A", r"\s?[!", r"\s+$", "[\u4e00"),
        DIGIT,
    ],
    "deepseek-coder": [
        *in_llama_cpp("deepseek_coder", "[\r", r"\s?\p{L}", r"\s?\p{P}", "[\u4e00"),
        DIGIT,
    ],
    "bloom": in_llama_cpp("poro/bloom/gpt3_finnish"),
    "viking": in_llama_cpp("viking", " ?", r"\p{N}"),
    "superbpe": in_llama_cpp("superbpe", r"\p{N}", "(?="),
}


def published(user: str, start: str = "") -> str:
    rows = json.loads(Path(sys.argv[1]).read_bytes())
    (row,) = (row for row in rows if user in row["used_by"] and row["pattern"].startswith(start))
    return str(row["pattern"])


def cut(stage: Any, text: str) -> list[str]:
    return [word for word, _ in stage.pre_tokenize_str(text)]


def main() -> None:
    spell = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    rows: list[dict[str, object]] = [{"text": TEXT}]

    def add(name: str, source: str, words: list[str]) -> None:
        rows.append({"name": name, "source": source, "words": words})

    for name, model in MODELS.items():
        path = Path(os.environ["TOKLOAD_TEST_DATA"]) / "models" / model / "tokenizer.json"
        tokenizer = Tokenizer.from_file(str(path))
        text = tokenizer.normalizer.normalize_str(TEXT) if tokenizer.normalizer else TEXT
        add(name, f"tokenizer.json of {model}", cut(tokenizer.pre_tokenizer, text))
    for name, user in TIKTOKEN.items():
        matches: Any = tiktoken_case(published(user), TEXT)["pieces"]
        add(name, user, [cut(spell, match)[0] for match in matches])
    for name, uses in SPLITS.items():
        splits = [pre_tokenizers.Split(Regex(published(*use)), "isolated") for use in uses]
        add(name, uses[0][0], cut(pre_tokenizers.Sequence([*splits, spell]), TEXT))
    user = LLAMA_CPP + "whitespace"
    words = pre_tokenizers.Split(Regex(published(user)), "removed", invert=True)
    add("whitespace", user, cut(words, TEXT))
    save_rows(rows, ROOT / "tests" / "fixtures" / "pre_names.json")


if __name__ == "__main__":
    main()
