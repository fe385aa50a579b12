"""Records what the tests of the adapters expect, in tests/fixtures/adapters.

    adapters.py [FOLDER]     with a folder, records there for the models of $TOKLOAD_TEST_DATA

tokenizers-cpp's answers are those of the calls that it makes to `tokenizers` and `sentencepiece`,
and of the `rwkv` package. ExecuTorch's come from its own classes. Where those depart from the
library that defines the file, that library's answer is recorded, and the departures are printed.

It needs pytorch-tokenizers 1.5.0, rwkv and msgpack; a C++ compiler; and the headers of RE2,
sentencepiece and nlohmann's JSON.
"""

import base64
import ctypes
import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
import tiktoken
from rwkv.rwkv_tokenizer import TRIE_TOKENIZER
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from training import ROOT, compact

TEXTS = ["", "The train, at nine.", " it's  café\n\n潮🌊 12345 ", "a<s>b</s> [CLS]<|eot_id|><unk>"]
ABSENT = "no such token"
LLAMA_3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
BYTE_OF = {chr(byte): byte for byte in PRINTABLE} | {
    chr(0x100 + at): byte for at, byte in enumerate(sorted(set(range(256)) - set(PRINTABLE)))
}


class Call(NamedTuple):
    name: str
    numbers: list[int]
    texts: list[str]
    answer: Any  # None leaves it to the original.


def shown(answer: Any) -> str:
    """As tests/adapters/calls.hpp shows it."""
    if not isinstance(answer, str | bytes):
        return str(answer)
    raw = answer.encode() if isinstance(answer, str) else answer
    return "".join(chr(b) if 32 <= b < 127 and b != 37 else f"%{b:02X}" for b in raw)


def some_ids(size: int, texts: list[str]) -> list[int]:
    """The first ids and the last, and more of those between for more texts."""
    return sorted({0, 1, 2, size - 1, *range(3, size, size // len(texts) + 1)})


def package(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    assert spec and spec.submodule_search_locations, f"{name} is not installed"
    return Path(spec.submodule_search_locations[0])


def token_of(reference: Any, id: int) -> Any:
    """`id_to_token` may normalize an added token into a text that `token_to_id` does not know."""
    token = reference.id_to_token(id)
    if token is None or reference.token_to_id(token) == id:
        return token
    added = reference.get_added_tokens_decoder().get(id)
    return added.content if added else token


def hugging_face_calls(reference: Any, texts: list[str]) -> Iterator[Call]:
    size = reference.get_vocab_size(True)
    yield Call("GetVocabSize", [], [], size)
    for flag in ([], [0], [1]):
        on = flag == [1]
        batch = reference.encode_batch(texts, add_special_tokens=on)
        yield Call("EncodeBatch", flag, texts, [row.ids for row in batch])
    for text in texts:
        yield Call("Encode", [], [text], reference.encode(text, add_special_tokens=False).ids)
        ids = reference.encode(text).ids
        yield Call("Encode", [1], [text], ids)
        yield Call("Decode", ids, [], reference.decode(ids, False))
        yield Call("DecodeSkipping", ids, [], reference.decode(ids, True))
    ids = [size + 9999, *some_ids(size, texts), -1]
    yield Call("Decode", ids, [], reference.decode([id % 2**32 for id in ids], False))
    for id in ids:
        token = token_of(reference, id % 2**32)
        yield Call("IdToToken", [id], [], token or "")
        found = reference.token_to_id(token or ABSENT)
        yield Call("TokenToId", [], [token or ABSENT], -1 if found is None else found)


def byte_level(vocab: Path, merges: Path, added: Path | None = None) -> Any:
    tokens = json.loads(vocab.read_bytes()) | (json.loads(added.read_bytes()) if added else {})
    lines = merges.read_text(encoding="utf-8").splitlines()
    pairs = [tuple(line.split(" ")) for line in lines if not line.startswith("#version")]
    reference = Tokenizer(models.BPE(tokens, pairs))
    reference.pre_tokenizer = pre_tokenizers.ByteLevel(False, False, False)
    reference.decoder = decoders.ByteLevel()
    return reference


def sentencepiece_calls(path: Path, texts: list[str]) -> Iterator[Call]:
    reference = SentencePieceProcessor(model_file=str(path))
    size = reference.get_piece_size()
    yield Call("GetVocabSize", [], [], size)
    yield Call("EncodeBatch", [], texts, reference.encode(texts))
    for text in texts:
        ids = reference.encode(text)
        yield Call("Encode", [], [text], ids)
        yield Call("Decode", ids, [], reference.decode(ids))
        yield Call("Decode", [1, *ids, 2], [], reference.decode([1, *ids, 2]))
    ids = some_ids(size, texts)
    yield Call("Decode", ids, [], reference.decode(ids))
    yield Call("Decode", [5, size], [], "")  # The original ignores the error.
    yield Call("TokenToId", [], [ABSENT], reference.piece_to_id(ABSENT))
    for id in ids:
        yield Call("IdToToken", [id], [], reference.id_to_piece(id))
        yield Call("TokenToId", [], [reference.id_to_piece(id)], id)


def rwkv_calls(vocabulary: Path, packed: Path, texts: list[str]) -> Iterator[Call]:
    reference = TRIE_TOKENIZER(str(vocabulary))
    tokens = reference.idx2token
    packed.write_bytes(msgpack.packb(tokens))
    yield Call("GetVocabSize", [], [], len(tokens))
    yield Call("TokenToId", [], [ABSENT], -1)
    for text in texts:
        ids = reference.encode(text)
        yield Call("Encode", [], [text], ids)
        yield Call("Decode", [*ids, 0], [], reference.decodeBytes(ids) + b"<unk>")
    for id in some_ids(len(tokens), texts):
        yield Call("IdToToken", [id], [], tokens.get(id, "<unk>"))
        if id in tokens and tokens[id].isascii():
            yield Call("TokenToId", [], [tokens[id].decode()], id)


def tokenizers_cpp_calls(kind: str, files: list[Path], texts: list[str]) -> Iterator[Call]:
    if kind == "JSON":
        return hugging_face_calls(Tokenizer.from_file(str(files[0])), texts)
    if kind == "ByteLevelBPE":
        return hugging_face_calls(byte_level(*files), texts)
    if kind == "SentencePiece":
        return sentencepiece_calls(files[0], texts)
    return rwkv_calls(files[1], files[0], texts)


def byte_in(piece: str) -> bytes | None:
    return bytes.fromhex(piece[3:5]) if re.fullmatch("<0x[0-9A-F]{2}>", piece) else None


def json_calls(path: Path, texts: list[str], with_pieces: bool) -> Iterator[Call]:
    reference = Tokenizer.from_file(str(path / "tokenizer.json" if path.is_dir() else path))
    reference.no_truncation()
    reference.no_padding()
    for text in texts:
        yield Call("encode", [0, 0], [text], reference.encode(text, add_special_tokens=False).ids)
        yield Call("encode", [2, 0], [text], reference.encode(text).ids)
    if not with_pieces:
        return
    size, anchor = reference.get_vocab_size(), reference.token_to_id("a")
    yield Call("vocab_size", [], [], max(reference.get_vocab().values()) + 1)
    config = path / "tokenizer_config.json"
    for role in ("bos", "eos"):
        if not path.is_dir():  # The original guesses, as the fixtures have no sidecars.
            yield Call(f"{role}_tok", [], [], None)
        elif config.exists() and (named := json.loads(config.read_bytes()).get(f"{role}_token")):
            content = named if isinstance(named, str) else named["content"]
            yield Call(f"{role}_tok", [], [], reference.token_to_id(content))
    for id in sorted({*some_ids(size, texts), *reference.encode(TEXTS[2]).ids}):
        if (piece := token_of(reference, id)) is None:
            continue
        yield Call("id_to_piece", [id], [], piece)
        yield Call("piece_to_id", [], [piece], id)
        for skip in (0, 1):
            raw = reference.decode([anchor, id], bool(skip))[1:].encode()
            if "\ufffd".encode() in raw and "\ufffd" not in piece:
                raw = byte_in(piece) or bytes(BYTE_OF[letter] for letter in piece)
            yield Call("decode", [anchor, id, skip], [], raw)
    yield from (Call("decode", [0, size + 9999, 0], [], None), Call("id_to_piece", [-1], [], None))


def framed_calls(texts: list[str], encode: Any, bos: int, eos: int) -> Iterator[Call]:
    yield from (Call("bos_tok", [], [], bos), Call("eos_tok", [], [], eos))
    for text in texts:
        yield Call("encode", [0, 0], [text], encode(text))
        framed = [bos, bos, *encode(text), eos]
        yield Call("encode", [2, 1], [text], [id for id in framed if id >= 0])
    yield from (Call("vocab_size", [], [], None), Call("id_to_piece", [-1], [], None))


def piece_calls(model: Path, texts: list[str], is_llama2c: bool) -> Iterator[Call]:
    reference = SentencePieceProcessor(model_file=str(model))
    bos, size = reference.bos_id(), reference.get_piece_size()
    yield from framed_calls(texts, reference.encode, bos, reference.eos_id())
    for id in sorted({*some_ids(size, texts), *reference.encode(TEXTS[2])}):
        piece = reference.id_to_piece(id)
        spaced = piece.replace("▁", " ")
        yield Call("id_to_piece", [id], [], None)
        yield Call("piece_to_id", [], [spaced if is_llama2c else piece], id)
        if reference.is_control(id) or reference.is_unknown(id):
            yield Call("decode", [5, id, 0], [], None)
            yield Call("decode", [5, id, 1], [], "" if reference.is_control(id) else piece)
            continue
        # A model with a denormalizer may decode a piece as other letters.
        text = spaced.replace(spaced.strip(" "), reference.decode([id]).strip(" "), 1)
        yield Call("decode", [5, id, 0], [], byte_in(piece) or text)
        if bos >= 0 and spaced.strip():
            yield Call("decode", [bos, id, 0], [], byte_in(piece) or reference.decode([id]))


def rank_calls(path: Path, texts: list[str], original: "Originals") -> Iterator[Call]:
    """The special tokens are the original's, and the rest is tiktoken's."""
    if path.suffix == ".json":
        file = json.loads(path.read_bytes())
        pattern, first = file["config"]["pattern"], file["config"]["default_num_special_tokens"]
        listed = file["vocab"][: file["config"]["default_vocab_size"] - first]
        ranks = {base64.b64decode(row["token_bytes"]): row["rank"] + first for row in listed}
        special_ids = range(first)
    else:
        pattern, rows = LLAMA_3, (line.split() for line in path.read_text().splitlines())
        ranks = {base64.b64decode(token): int(rank) for token, rank in rows}
        special_ids = range(len(ranks), len(ranks) + 256)
    special = {original.ask(Call("id_to_piece", [id], [], None)): id for id in special_ids}
    reference = tiktoken.Encoding(
        "", pat_str=pattern, mergeable_ranks=ranks, special_tokens=special
    )
    bos, eos = (int(original.ask(Call(name, [], [], None))) for name in ("bos_tok", "eos_tok"))
    yield from framed_calls(texts, lambda it: reference.encode(it, allowed_special="all"), bos, eos)
    for id in sorted({*some_ids(reference.n_vocab, texts), *reference.encode(TEXTS[2]), bos}):
        raw = reference.decode_single_token_bytes(id)
        yield Call("id_to_piece", [id], [], raw)
        yield Call("decode", [bos, id, 0], [], raw)
        yield Call("decode", [5, id, 1], [], b"" if id in special_ids else raw)
        if raw.isascii():
            yield Call("piece_to_id", [], [raw.decode()], id)
    yield Call("decode", [0, reference.n_vocab, 0], [], None)


class Originals:
    """The classes in the wheel of pytorch-tokenizers."""

    def __init__(self, scratch: str) -> None:
        wheel, built = package("pytorch_tokenizers"), f"{scratch}/originals.so"
        source = Path(__file__).with_name("executorch_originals.cpp")
        flags = ["-std=c++17", "-shared", "-fPIC", f"-isystem{wheel}/include", "-o", built]
        subprocess.run(["c++", *flags, source, *wheel.glob("*.so")], check=True)
        self.library = ctypes.CDLL(built)
        self.library.load.restype, self.library.ask.restype = ctypes.c_bool, ctypes.c_char_p

    def ask(self, call: Call) -> str:
        numbers, text = (ctypes.c_int64 * 3)(*call.numbers), "".join(call.texts).encode()
        return str(self.library.ask(call.name.encode(), numbers, 3, text, len(text)).decode())

    def calls(self, kind: str, files: list[Path], texts: list[str]) -> Iterator[Call]:
        if kind == "Llama2cTokenizer":
            export = [sys.executable, "-m", "pytorch_tokenizers.tools.llama2c.convert"]
            subprocess.run([*export, "-t", files[1], "-o", files[0]], check=True)
        loads = self.library.load(kind.encode(), bytes(files[0]))
        if kind == "HFTokenizer":
            calls = json_calls(files[0], texts, loads)
        elif kind in ("Tiktoken", "Tekken"):
            calls = rank_calls(files[0], texts, self)
        else:
            calls = piece_calls(files[-1], texts, kind == "Llama2cTokenizer")
        if not loads:
            print(f"{kind} refuses {files[0]}")
            yield from calls
            return

        asked, departures = 0, Counter[str]()
        for call in [*calls, Call("piece_to_id", [], [ABSENT], None)]:
            asked, theirs = asked + 1, self.ask(call)
            if call.answer is not None and theirs != shown(call.answer):
                departures[call.name] += 1
                if departures[call.name] == 1:
                    print(f"  {str(call[:3]):.90} gives {theirs:.60}, not {shown(call.answer):.60}")
            yield call if call.answer is not None else call._replace(answer=Shown(theirs))
        print(f"{kind} on {files[0]}: {asked} calls, departures in {dict(departures)}")


class Shown(NamedTuple):
    """An answer that is in its written form already."""

    text: str

    def __str__(self) -> str:
        return self.text


Sources = list[tuple[str, list[Path]]]


def files_with_guessed_roles(out: Path) -> Iterator[Path]:
    """With no sidecars, ExecuTorch guesses BOS and EOS from the added tokens."""
    added = {
        "both": ["<pad>", "<|begin_of_text|>", "<eos>"],
        "only-eos": ["<|endoftext|>"],
        "two-ends": ["<bos>", "<eos>", "<end_of_turn>"],
    }
    for name, tokens in added.items():
        tokenizer = Tokenizer(models.BPE({"a": 0}, []))
        tokenizer.decoder = decoders.Fuse()
        tokenizer.add_special_tokens(tokens)
        tokenizer.save(str(path := out / f"roles-{name}.json"), pretty=False)
        yield path


def fixture_sources(out: Path) -> tuple[Sources, Sources]:
    cases, pipelines, families = (out.parent / name for name in ("cases", "pipelines", "families"))
    files = [pipelines / "llama2", pipelines / "bert", cases / "vocab-ids-with-holes"]
    files += [cases / "saved-truncation-and-padding"]
    merged = cases / "vocab-merges-added-in-config"
    tokenizers_cpp = [
        *(("JSON", [folder / "tokenizer.json"]) for folder in files),
        ("ByteLevelBPE", [merged / "vocab.json", merged / "merges.txt"]),
        ("ByteLevelBPE", [merged / n for n in ("vocab.json", "merges.txt", "added_tokens.json")]),
        ("SentencePiece", [families / "llama.model"]),
        ("SentencePiece", [families / "t5.model"]),
        ("RWKVWorld", [out / "rwkv.msgpack", cases / "rwkv-vocab/vocabulary.txt"]),
    ]
    executorch = [
        ("HFTokenizer", [ROOT / "examples/tokenizer"]),
        ("HFTokenizer", [pipelines / "llama2/tokenizer.json"]),
        *(("HFTokenizer", [file]) for file in files_with_guessed_roles(out)),
        ("SPTokenizer", [families / "llama.model"]),
        ("SPTokenizer", [families / "t5.model"]),
        ("Llama2cTokenizer", [out / "tokenizer.bin", families / "llama.model"]),
        ("Tiktoken", [cases / "tiktoken-pattern-unknown/tokenizer.model"]),
        ("Tekken", [cases / "tekken-offset-and-cut/tekken.json"]),
    ]
    return tokenizers_cpp, executorch


def published_sources(out: Path, folder: Path) -> tuple[Sources, Sources]:
    files = sorted(folder.glob("*/tokenizer.json"))
    pieces = [path for path in sorted(folder.glob("*/*.model")) if "tiktoken" not in str(path)]
    names = ("vocab.json", "merges.txt", "added_tokens.json")
    folders = sorted(path.parent for path in folder.glob("*/merges.txt"))
    tokenizers_cpp = [
        *(("JSON", [file]) for file in files),
        *(("ByteLevelBPE", [it / n for n in names if (it / n).exists()]) for it in folders),
        *(("SentencePiece", [path]) for path in pieces),
        ("RWKVWorld", [out / "rwkv.msgpack", package("rwkv") / "rwkv_vocab_v20230424.txt"]),
    ]
    executorch = [
        *(("HFTokenizer", [file.parent]) for file in files),
        *(("SPTokenizer", [path]) for path in pieces),
        ("Llama2cTokenizer", [out / "tokenizer.bin", folder / "llama2/tokenizer.model"]),
        ("Tiktoken", [folder / "tiktoken-llama3/tokenizer.model"]),
        ("Tekken", [folder / "tekken-rebuilt/tekken.json"]),
    ]
    return tokenizers_cpp, executorch


def write(path: Path, sources: Sources, calls: Any, texts: list[str]) -> None:
    records = (
        {
            "kind": kind,
            "files": [os.path.relpath(file, path.parent) for file in files],
            "calls": [(*call[:3], shown(call.answer)) for call in calls(kind, files, texts)],
        }
        for kind, files in sources
    )
    path.write_text("[\n" + ",\n".join(map(compact, records)) + "\n]\n", encoding="utf-8")


def main() -> None:
    out, texts = ROOT / "tests/fixtures/adapters", list(TEXTS)
    tokenizers_cpp, executorch = fixture_sources(out)
    if len(sys.argv) > 1:
        out, data = Path(sys.argv[1]).resolve(), Path(os.environ["TOKLOAD_TEST_DATA"])
        tokenizers_cpp, executorch = published_sources(out, data / "models")
        for file in sorted(data.glob("text/*.txt")):
            text = file.read_text(encoding="utf-8")
            texts += [text[at : at + 300] for at in range(0, len(text), len(text) // 10)][:10]
    out.mkdir(exist_ok=True)
    write(out / "tokenizers_cpp.json", tokenizers_cpp, tokenizers_cpp_calls, texts)
    with tempfile.TemporaryDirectory() as scratch:
        write(out / "executorch.json", executorch, Originals(scratch).calls, texts)


if __name__ == "__main__":
    main()
