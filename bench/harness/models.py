"""The models that each suite runs by default, and their files."""

import base64
import functools
import json
from dataclasses import dataclass
from pathlib import Path

# The targets against tokenizers 0.23 are stated for these.
CORE_MODELS = ("llama3", "qwen3", "gpt-oss", "gemma3", "llama2", "t5", "llm-jp", "bert-uncased")
BYTE_LEVEL_MODELS = ("llama3", "qwen3", "gpt-oss", "deepseek-v3", "gpt2", "kimi-k2")
MODELS = tuple(dict.fromkeys((*BYTE_LEVEL_MODELS, *CORE_MODELS)))
LOAD_MODELS = (*CORE_MODELS, "deepseek-v3")
LARGE_MODELS = ("llama3", "qwen3", "gpt-oss", "gemma3", "deepseek-v3")
FORMAT_MODELS = ("llama3", "gpt2", "llama2", "llm-jp", "bert-uncased")
# One for each family of split patterns that the models above leave out.
PATTERN_MODELS = ("qwen3.5", "mistral-nemo", "llama3+exaone", "trinity", "falcon", "clip")
CALL_MODELS = ("llama3", "gemma3", "t5", "bert-uncased")

# As texts.py makes them.
TEXTS = ("english", "code", "minified", "russian-german", "chinese-tables", "long-runs")
FEW_TEXTS = ("english", "code", "chinese-tables")

FILES = {
    "json": "tokenizer.json",
    "sentencepiece": "*.model",
    "gguf": "*.gguf",
    "vocab.txt": "vocab.txt",
}
# Formats of the same model that the test data keeps in other folders.
TWINS = {
    "llama3": {
        "gguf": "gguf-llama-bpe/ggml-vocab-llama-bpe.gguf",
        "tiktoken": "tiktoken-llama3/tokenizer.model",
    },
    "gpt2": {"gguf": "gguf-gpt-2/ggml-vocab-gpt-2.gguf", "vocab.json": "legacy-gpt2"},
    "llama2": {"gguf": "gguf-llama-spm/ggml-vocab-llama-spm.gguf"},
    "bert-uncased": {"gguf": "gguf-bert-bge/ggml-vocab-bert-bge.gguf"},
}
# Models that are published as a rank file. Their patterns are below.
RANK_FILES = {"kimi-k2": "tiktoken-kimi-k2/tiktoken.model"}

CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
LEADER = r"[^\r\n\p{L}\p{N}]?"
UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
# Published split patterns. "MODEL+NAME" is a model's vocabulary under one of them.
PATTERNS = {
    "kimi-k2": (
        rf"[\p{{Han}}]+|{LEADER}{UPPER}*{LOWER}+{CONTRACTIONS}?"
        rf"|{LEADER}{UPPER}+{LOWER}*{CONTRACTIONS}?"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
    "exaone": (
        rf"{CONTRACTIONS}|{LEADER}"
        r"(?:\p{L}\p{M}*(?: \p{L}\p{M}*)*)+"
        r"|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n/]?|\s*[\r\n]|\s+(?!\S)|\s+"
    ),
}


@dataclass(frozen=True)
class Model:
    name: str
    files: dict[str, Path]  # By format.
    published: str = "json"  # The format that it comes in.

    @functools.cached_property
    def byte_level(self) -> bool:
        return b'"ByteLevel"' in self.files["json"].read_bytes()


def byte_spellings() -> dict[int, int]:
    """The character that stands for each byte that is not its own, in a byte-level vocabulary."""
    visible = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    return {byte: 0x100 + at for at, byte in enumerate(sorted(set(range(0x100)) - visible))}


def from_ranks(source: Path, pattern: str, target: Path) -> Path:
    """A tokenizer.json for the peers, with merges as transformers derives them."""
    if target.exists():
        return target
    spellings = byte_spellings()
    vocab = {
        base64.b64decode(token).decode("latin-1").translate(spellings): int(rank)
        for token, rank in map(bytes.split, source.read_bytes().splitlines())
    }
    splits = ((token[:at], token[at:]) for token in vocab for at in range(1, len(token)))
    merges = [(left, right) for left, right in splits if left in vocab and right in vocab]
    merges.sort(key=lambda pair: (vocab[pair[0] + pair[1]], vocab[pair[0]], vocab[pair[1]]))
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated"}
    to_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False}
    stages = [split | {"invert": False}, to_bytes | {"use_regex": False}]
    file = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": stages},
        "decoder": stages[1],
        "model": {"type": "BPE", "ignore_merges": True, "vocab": vocab, "merges": merges},
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text(json.dumps(file, ensure_ascii=False), encoding="utf-8")
    return target


def with_pattern(source: Path, pattern: str, target: Path) -> Path:
    if not target.exists():
        file = json.loads(source.read_bytes())
        file["pre_tokenizer"]["pretokenizers"][0]["pattern"] = {"Regex": pattern}
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(json.dumps(file, ensure_ascii=False), encoding="utf-8")
    return target


def find_model(name: str, data: Path, scratch: Path) -> Model:
    """`name` is a folder of the test data, or a tokenizer.json or its folder anywhere."""
    if name in RANK_FILES and (ranks := data / "models" / RANK_FILES[name]).exists():
        converted = from_ranks(ranks, PATTERNS[name], scratch / name / FILES["json"])
        return Model(name, {"json": converted, "tiktoken": ranks.parent}, "tiktoken")
    base, _, pattern = name.partition("+")
    if pattern in PATTERNS:
        source = find_model(base, data, scratch)
        name = f"{source.name}+{pattern}"
        target = scratch / name / FILES["json"]
        return Model(name, {"json": with_pattern(source.files["json"], PATTERNS[pattern], target)})
    path = (Path(name) if Path(name).exists() else data / "models" / name).absolute()
    if path.is_file():
        return Model(path.parent.name if path.name == FILES["json"] else path.stem, {"json": path})
    files = {kind: file for kind, glob in FILES.items() for file in sorted(path.glob(glob))}
    if "json" not in files:
        raise SystemExit(f"{path}: no tokenizer.json; give --models, or set TOKLOAD_TEST_DATA")
    twins = {kind: path.parent / file for kind, file in TWINS.get(name, {}).items()}
    return Model(path.name, files | {kind: file for kind, file in twins.items() if file.exists()})


def find_text(name: str, folders: list[Path]) -> Path:
    for path in Path(name), *(folder / f"{name}.txt" for folder in folders):
        if path.is_file():
            return path.absolute()
    raise SystemExit(f"no {name}.txt in {' or '.join(map(str, folders))}; see --texts, --corpus")
