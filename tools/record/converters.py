"""Writes the cases in which a converter has stored a tokenizer in another form, with the answers of
the tokenizer that it started from. Beside the usual references, it needs the `rwkv` package and a
llama-tokenize that reads plamo3.
"""

import io
import json
import struct
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any

from formats import start
from gguf import GGUFWriter
from rwkv.rwkv_tokenizer import TRIE_TOKENIZER
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from tokenizers import normalizers, pre_tokenizers
from training import CORPUS, compact, train

MARK = "\u2581"
NORMAL, UNKNOWN, CONTROL, USER_DEFINED, BYTE = 1, 2, 3, 4, 6
TEXTS = [
    "The train, at nine.",
    " the  harbour\n\n\nin the   morning ",
    '<table><td>it\'s "caf\u00e9"</td>\\x41\t\u6f6e\u00a0[PAD0]',
]


def record(folder: Path, about: str, oracle: str, encode: Any, texts: list[str] = TEXTS) -> None:
    rows = [{"text": text, "add_special": False, "ids": encode(text)} for text in texts]
    oracle = f"{oracle} {version(oracle)}" if " " not in oracle else oracle
    case = {"about": about, "load": ".", "oracle": oracle, "encode": rows}
    (folder / "case.json").write_text(compact(case), encoding="utf-8")


def write_gguf(folder: Path, architecture: str, **keys: Any) -> None:
    """Each keyword is a key in tokenizer.ggml, with "__" for a dot."""
    writer = GGUFWriter(folder / "model.gguf", architecture)
    add: dict[type, Any] = {
        str: writer.add_string,
        bool: writer.add_bool,
        int: writer.add_uint32,
        list: writer.add_array,
    }
    for name, value in keys.items():
        add[type(value)]("tokenizer.ggml." + name.replace("__", "."), value)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.close()


def lists_of(tokenizer: Any) -> dict[str, Any]:
    model = json.loads(tokenizer.to_str())["model"]
    tokens = sorted(model["vocab"], key=model["vocab"].get)
    types = [CONTROL if token == "<unk>" else NORMAL for token in tokens]
    merges = [" ".join(pair) for pair in model["merges"]]
    return {"tokens": tokens, "token_type": types, "merges": merges, "unknown_token_id": 0}


def train_pieces(**options: Any) -> Any:
    model = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(CORPUS),
        model_writer=model,
        normalization_rule_name="identity",
        minloglevel=2,
        **({"model_type": "bpe", "vocab_size": 500, "byte_fallback": True} | options),
    )
    return SentencePieceProcessor(model_proto=model.getvalue())


def ollama_from_json() -> None:
    marking = normalizers.Sequence([normalizers.Prepend(MARK), normalizers.Replace(" ", MARK)])
    source = train("BPE", 150, marking, None, byte_fallback=True)
    lists = lists_of(source)
    scores = [float(at) for at in range(len(lists["tokens"]))] + [-1.0]
    lists["tokens"].append("[PAD0]")
    lists["token_type"].append(USER_DEFINED)
    folder = start("gguf-ollama-marks-as-gpt2")
    write_gguf(folder, "llama", model="gpt2", pre="default", scores=scores, **lists)
    about = "Ollama names the model of every tokenizer.json gpt2, even one like Llama 2's."
    record(folder, about, "tokenizers", lambda text: source.encode(text).ids)


def ollama_from_pieces() -> None:
    source = train_pieces(
        user_defined_symbols=["<table>", "<td>", "</td>", "\n", "\n\n", MARK * 2, MARK * 3],
        add_dummy_prefix=False,
        remove_extra_whitespaces=False,
        pad_id=0,
        eos_id=1,
        bos_id=2,
        unk_id=3,
        eos_piece="<eos>",
        bos_piece="<bos>",
    )
    ids = range(source.vocab_size())
    kinds = {UNKNOWN: source.is_unknown, CONTROL: source.is_control, BYTE: source.is_byte}
    folder = start("gguf-ollama-user-defined")
    write_gguf(
        folder,
        "gemma3",
        model="llama",
        pre="default",
        tokens=[source.id_to_piece(at) for at in ids],
        scores=[source.get_score(at) for at in ids],
        token_type=[next((kind for kind, test in kinds.items() if test(at)), NORMAL) for at in ids],
    )
    about = "Of a lone SentencePiece model, Ollama keeps no roles and no user-defined types."
    record(folder, about, "sentencepiece", source.encode)


def whitespace() -> None:
    source = train("BPE", 150, normalizers.Lowercase(), pre_tokenizers.Whitespace())
    folder = start("gguf-whitespace")
    keys = {"model": "whitespace", "pre": "whitespace", "normalizer__lowercase": True}
    write_gguf(folder, "jina-bert-v2", **keys, **lists_of(source))
    about = "llama.cpp's name for BPE after the Whitespace pre-tokenizer."
    record(folder, about, "tokenizers", lambda text: source.encode(text).ids)


def llama2c(name: str, about: str, bare_bytes: bool, **options: Any) -> None:
    source = train_pieces(**options)
    pieces = []
    for at in range(source.vocab_size()):
        piece = source.id_to_piece(at).replace(MARK, " ")
        if bare_bytes and source.is_byte(at):
            piece = chr(int(piece[3:5], 16))
        pieces.append((f"\n{piece}\n" if source.is_control(at) else piece).encode())
    records = (
        struct.pack("<fI", source.get_score(at), len(piece)) + piece
        for at, piece in enumerate(pieces)
    )
    folder = start(name)
    longest = struct.pack("<I", max(map(len, pieces)))
    (folder / "tokenizer.bin").write_bytes(longest + b"".join(records))
    record(folder, about, "sentencepiece", source.encode)


def rwkv() -> None:
    words = ["th", "the", " the", " har", " harbour", "  ", "\n\n", "\n\n\ni", "'s \"", "\\x"]
    tokens: list[str | bytes] = [chr(byte) if byte < 128 else bytes([byte]) for byte in range(256)]
    tokens += [*words, "\u00e9", "\u00a0", "\u200b", "\U000e0001", "\u6f6e".encode()[:2], "n the"]
    sizes = [len(token.encode() if isinstance(token, str) else token) for token in tokens]
    path = start("rwkv-vocab") / "vocabulary.txt"
    lines = (f"{at + 1} {token!r} {sizes[at]}\r\n" for at, token in enumerate(tokens))
    path.write_bytes("".join(lines).encode())
    texts = [*TEXTS, "\u200b\U000e0001\0 harbou"]
    about = "RWKV's list: the longest match over bytes, across words too."
    record(path.parent, about, "rwkv", TRIE_TOKENIZER(path).encode, texts)


def plamo(model: str) -> None:
    """The scores are coarse, so that many paths tie."""
    pieces = train("Unigram", 150, None, pre_tokenizers.Split(" ", "merged_with_next"))
    scored = dict(json.loads(pieces.to_str())["model"]["vocab"][1:])
    scored |= {"oo": -5, "ooo": -9, "  ": -4, "o t": -3, ">a": -2, "o": -6}
    special = [f"<|plamo:{name}|>" for name in ["unk", "bos", "eos", "pad"]]
    folder = start("gguf-" + model)
    write_gguf(
        folder,
        "llama",
        model=model,
        tokens=special + [f"<0x{byte:02X}>" for byte in range(256)] + list(scored),
        scores=[0.0] * 260 + [float(round(score)) for score in scored.values()],
        token_type=[UNKNOWN] + [CONTROL] * 3 + [BYTE] * 256 + [NORMAL] * len(scored),
    )

    def encode(text: str) -> Any:
        command = ["llama-tokenize", "-m", str(folder / "model.gguf"), "--stdin", "--ids"]
        command += ["--no-escape", "--log-disable"]
        return json.loads(subprocess.check_output(command, input=text.encode()))

    texts = [*TEXTS, "ooo toooo tooooooo t", "<|plamo:bos|><|plamo:x|>a t\uee00he     \n\n\n\n\n"]
    oracle = "llama.cpp as in llama-cpp-python 0.3.38"
    record(folder, "PLaMo's Unigram, which searches from the end.", oracle, encode, texts)


def main() -> None:
    ollama_from_json()
    ollama_from_pieces()
    whitespace()
    llama2c("llama2c-trained", "A model as llama2.c trains it, which drops extra spaces.", False)
    llama2c(
        "llama2c-first-export",
        "Bytes as bare characters, and a model that keeps runs of spaces, as Llama 2 does.",
        True,
        remove_extra_whitespaces=False,
        user_defined_symbols=[MARK * 2],
    )
    rwkv()
    plamo("plamo2")
    plamo("plamo3")


if __name__ == "__main__":
    main()
