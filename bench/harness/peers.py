"""The peers from PyPI, each through its fastest public call."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness.engine import Array, Engine, UnsupportedError, flatten
from harness.models import byte_spellings


class Encodings(Engine):
    """A library whose batches come back as objects with `ids`."""

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return flatten(encoding.ids for encoding in output)


class Tokenizers(Encodings):
    modules = ("tokenizers",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["tokenizers"].Tokenizer.from_file(str(path))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch_fast(batch, add_special_tokens=False)

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode_batch_fast
        return lambda text: encode([text], add_special_tokens=False)[0].ids

    def decode(self, batch: Any) -> Any:
        return self.tokenizer.decode_batch(batch, skip_special_tokens=False)

    def other_calls(self, text: str, ids: list[int]) -> dict[str, Callable[[], object]]:
        stream = sys.modules["tokenizers"].decoders.DecodeStream
        return {
            "offsets": lambda: self.tokenizer.encode(text).offsets,
            "decode": lambda: self.tokenizer.decode(ids),
            "stream": lambda: stream().step(self.tokenizer, ids[0]),
            "token_to_id": lambda: self.tokenizer.token_to_id("the"),
        }


class Tokenizers1(Encodings):
    modules = ("tokenizers",)

    def __init__(self, path: Path) -> None:
        sys.modules["tokenizers"].set_max_threads(self.threads)
        editable = sys.modules["tokenizers"].Tokenizer.from_file(path)
        editable.truncation = editable.padding = None
        self.tokenizer = editable.compile()

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch(batch, add_special_tokens=False)

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text, add_special_tokens=False).ids

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids, skip_special_tokens=False) for ids in batch]


class Gigatoken(Engine):
    modules = ("gigatoken", "awkward")

    def __init__(self, path: Path) -> None:
        if path.is_dir():  # Kimi K2, whose pattern it knows only by name.
            ranks = path / "tiktoken.model"
            self.tokenizer = sys.modules["gigatoken.gigatoken_rs"].BPETokenizer.from_tiktoken(
                ranks, "kimi"
            )
        else:
            self.tokenizer = sys.modules["gigatoken"].Tokenizer(path).backend

    def encode_input(self, documents: list[bytes]) -> Any:
        return documents

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch(batch, parallel=self.threads > 1)

    def encode_one(self, batch: Any) -> Any:
        # On one document of 128 KiB, this beats the parallel call.
        return self.tokenizer.encode(batch[0])

    def encode_one_output(self, output: Any) -> Array:
        return output

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        awkward = sys.modules["awkward"]
        return awkward.flatten(output).to_numpy(), awkward.num(output).to_numpy()

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text).tolist()

    def decode_input(self, documents: list[Array]) -> Any:
        return documents

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids) for ids in batch]


class Tokie(Engine):
    modules = ("tokie",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["tokie"].Tokenizer.from_json(str(path))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch_flat(batch, add_special_tokens=False)

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return output[0], output[1]

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text, False).ids

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode_bytes(ids) for ids in batch]


class Fastokens(Engine):
    modules = ("fastokens._native",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules[self.modules[0]].Tokenizer.from_file(str(path))
        self.tokenizer.no_truncation()

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch_flat(batch, add_special_tokens=False)

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return np.frombuffer(output[0], np.uint32), np.diff(np.frombuffer(output[1], np.uint64))

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text).ids

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids) for ids in batch]


class Snaptokens(Fastokens):
    modules = ("snaptokens._native",)


class Kitoken(Engine):
    modules = ("kitoken",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["kitoken"].Kitoken.from_tokenizers_file(str(path))

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_all(batch, True)

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text, True)

    def decode(self, batch: Any) -> Any:
        return self.tokenizer.decode_all(batch, True)


class Iree(Engine):
    modules = ("iree.tokenizer",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["iree.tokenizer"].Tokenizer.from_file(str(path))

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch_to_array(batch)

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return output[0], output[1]

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text)

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids) for ids in batch]


class Nanotoken(Engine):
    modules = ("nanotoken",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["nanotoken"].Tokenizer(path).backend

    def encode_input(self, documents: list[bytes]) -> Any:
        return documents

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_batch(
            batch, add_special_tokens=False, parallel=self.threads > 1
        )

    def encode_output(self, output: Any) -> tuple[Array, Array]:
        return output[0], np.diff(output[1])

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text, add_special_tokens=False).tolist()

    def decode_input(self, documents: list[Array]) -> Any:
        return documents

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids) for ids in batch]


class Tiktoken(Engine):
    """It cannot read tokenizer.json, so the ranks and the pattern are taken out of that here."""

    modules = ("tiktoken",)

    def __init__(self, path: Path) -> None:
        file = json.loads(path.read_bytes())
        stages = (file["pre_tokenizer"] or {}).get("pretokenizers", [])
        if [stage["type"] for stage in stages] != ["Split", "ByteLevel"]:
            raise UnsupportedError("not byte-level BPE with one pattern")
        to_byte = {character: byte for byte, character in byte_spellings().items()}
        added = {token["content"]: token["id"] for token in file["added_tokens"]}
        ranks = {
            token.translate(to_byte).encode("latin-1"): rank
            for token, rank in file["model"]["vocab"].items()
            if token not in added
        }
        self.tokenizer = sys.modules["tiktoken"].Encoding(
            path.name,
            pat_str=stages[0]["pattern"]["Regex"],
            mergeable_ranks=ranks,
            special_tokens=added,
        )

    def encode(self, batch: Any) -> Any:
        # Allowing special tokens copies their set on each call, which costs more than the text.
        return [self.tokenizer.encode_ordinary(text) for text in batch]

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode_ordinary
        return lambda text: encode(text)

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode_bytes(ids) for ids in batch]


class SentencePiece(Engine):
    modules = ("sentencepiece",)

    def __init__(self, path: Path) -> None:
        self.tokenizer = sys.modules["sentencepiece"].SentencePieceProcessor(str(path))

    def encode(self, batch: Any) -> Any:
        return self.tokenizer.encode_as_numpy(batch, num_threads=self.threads)

    def list_encoder(self) -> Callable[[str], list[int]]:
        encode = self.tokenizer.encode
        return lambda text: encode(text)

    def decode_input(self, documents: list[Array]) -> Any:
        return [ids.astype(np.int32) for ids in documents]

    def decode(self, batch: Any) -> Any:
        return [self.tokenizer.decode(ids) for ids in batch]
