"""The types of the compiled module. docs/python.md explains the calls, and `help()` each one."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray
from typing_extensions import Self, Unpack

from ._records import Chunk, Finding, Info, Segment, Token

__version__: str

_Path: TypeAlias = str | PathLike[str]
_Source: TypeAlias = _Path | bytes | bytearray | memoryview | Mapping[str, str | bytes]
# Bytes need not be UTF-8.
_Text: TypeAlias = str | bytes
# A text, or its parts, each with whether it is trusted to hold special tokens.
_Input: TypeAlias = _Text | Sequence[Segment]
# A text or, with `pretokenized`, its words.
_Sequence: TypeAlias = _Text | Sequence[_Text]
_Inputs: TypeAlias = Iterable[_Sequence | tuple[_Sequence, _Sequence] | list[_Sequence]]
_Ids: TypeAlias = Iterable[int] | NDArray[np.integer[Any]]
_Side: TypeAlias = Literal["left", "right"]
_Tensor: TypeAlias = Literal[
    "input_ids", "attention_mask", "token_type_ids", "word_ids", "offset_begins", "offset_ends"
]

@type_check_only
class _LoadOptions(TypedDict, total=False):
    pattern: str | None
    normalizer: Literal["none", "nfc", "nfd", "nfkc", "nfkd"] | None
    special_tokens: Mapping[str, int | None] | None
    model_vocab_size: int | None
    map_files: bool

@type_check_only
class _TextOptions(TypedDict, total=False):
    add_special: bool  # True
    parse_special: bool  # True
    continues: bool
    threads: int  # 1; 0 is one for each core.
    language: str | None
    task: str | None
    target: bool
    timestamps: bool

@type_check_only
class _EncodeOptions(_TextOptions, total=False):
    max_tokens: int | None

@type_check_only
class _ShapeOptions(_TextOptions, total=False):
    pretokenized: bool
    max_length: int | None
    truncation: Literal["longest_first", "only_first", "only_second"]
    truncation_side: _Side | None  # The tokenizer's own.
    pad_to_multiple_of: int | None
    pad_id: int | None
    padding_side: _Side | None

@type_check_only
class _FullOptions(_ShapeOptions, total=False):
    stride: int
    keep_overflow: bool
    padding: bool | int  # True pads to the longest, and a number to that length.
    pad_type_id: int

@type_check_only
class _TensorOptions(_ShapeOptions, total=False):
    pad_to_max_length: bool
    tensors: Iterable[_Tensor]  # input_ids and attention_mask
    dtype: Literal["int64", "int32"]

@type_check_only
class _ChunkOptions(_EncodeOptions, total=False):
    overlap: int

@type_check_only
class _DecodeOptions(TypedDict, total=False):
    skip_special: bool
    clean_up_spaces: bool
    timestamps: bool
    continues: bool

@final
class Tokenizer:
    @staticmethod
    def load(
        source: _Source,
        /,
        *,
        download: bool = True,
        **options: Unpack[_LoadOptions],
    ) -> Tokenizer: ...
    @property
    def info(self) -> Info: ...
    @property
    def vocab_size(self) -> int: ...
    def encode(self, text: _Input, **options: Unpack[_EncodeOptions]) -> list[int]: ...
    def encode_array(
        self, text: _Input, **options: Unpack[_EncodeOptions]
    ) -> NDArray[np.int32]: ...
    def count(self, text: _Input, **options: Unpack[_EncodeOptions]) -> int: ...
    def encode_batch(
        self, texts: Iterable[_Text], **options: Unpack[_EncodeOptions]
    ) -> list[list[int]]: ...
    def encode_flat(
        self, texts: Iterable[_Text], **options: Unpack[_EncodeOptions]
    ) -> tuple[NDArray[np.int32], NDArray[np.intp]]: ...
    def encode_tensors(
        self, inputs: _Inputs, **options: Unpack[_TensorOptions]
    ) -> dict[str, NDArray[np.signedinteger[Any]]]: ...
    def encode_full(
        self, text: _Sequence, pair: _Sequence | None = None, **options: Unpack[_FullOptions]
    ) -> Encoding: ...
    def encode_full_batch(
        self, inputs: _Inputs, **options: Unpack[_FullOptions]
    ) -> list[Encoding]: ...
    def chunk(self, text: _Text, **options: Unpack[_ChunkOptions]) -> list[Chunk]: ...
    def decode(self, ids: _Ids, **options: Unpack[_DecodeOptions]) -> str: ...
    def decode_bytes(self, ids: _Ids, **options: Unpack[_DecodeOptions]) -> bytes: ...
    def decode_batch(
        self, batch: Iterable[_Ids], **options: Unpack[_DecodeOptions]
    ) -> list[str]: ...
    def token_to_id(self, spelling: str, /) -> int | None: ...
    def id_to_token(self, id: int, /) -> str | None: ...
    def token(self, id: int, /) -> Token: ...
    def vocab(self) -> dict[str, int]: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...

@final
class Encoding:
    def __len__(self) -> int: ...
    @property
    def ids(self) -> list[int]: ...
    @property
    def tokens(self) -> list[str]: ...
    @property
    def offsets(self) -> list[tuple[int, int]]: ...
    @property
    def word_ids(self) -> list[int | None]: ...
    @property
    def sequence_ids(self) -> list[int | None]: ...
    @property
    def type_ids(self) -> list[int]: ...
    @property
    def attention_mask(self) -> list[int]: ...
    @property
    def special_tokens_mask(self) -> list[int]: ...
    @property
    def overflowing(self) -> list[Encoding]: ...
    def _repr_html_(self) -> str: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...

@final
class DecodeStream:
    def __init__(
        self,
        tokenizer: Tokenizer,
        *,
        stop_strings: Sequence[str] = (),
        skip_special: bool = False,
        clean_up_spaces: bool = False,
        timestamps: bool = False,
    ) -> None: ...
    def prime(self, prompt: _Ids, /) -> None: ...
    def push(self, id: int, /) -> str: ...
    def flush(self) -> str: ...
    @property
    def stopped_by(self) -> int | None: ...
    def __copy__(self) -> Self: ...
    def __deepcopy__(self, memo: object, /) -> Self: ...

# The rest is for the package's own modules.

@final
class JsonChatTemplate:
    def __init__(self, tokenizer: Tokenizer, options: str, /) -> None: ...
    def render(self, request: str, /) -> str: ...
    def encode(self, request: str, /) -> list[int]: ...
    def encode_full(
        self, request: str, max_tokens: int | None, assistant_mask: bool
    ) -> tuple[str, list[int], list[int] | None, int]: ...
    def supports(self) -> tuple[bool, ...]: ...

@final
class JsonReplySyntax:
    def __init__(self, tokenizer: Tokenizer, options: str, /) -> None: ...
    def start(self, request: str, /) -> JsonReplyParser: ...

@final
class JsonReplyParser:
    def push(self, output: int | _Ids | _Text, /) -> str | None: ...
    def finish(self) -> str | None: ...
    def message(self) -> str: ...
    def finish_reason(self) -> str: ...

def load_path(source: _Path, **options: Unpack[_LoadOptions]) -> Tokenizer: ...
def load_files(files: Mapping[str, _Text], **options: Unpack[_LoadOptions]) -> Tokenizer: ...
def check_path(source: _Path, **options: Unpack[_LoadOptions]) -> list[Finding]: ...
def files_on_hub(source: str, /) -> tuple[str, str, str, list[str]] | None: ...
def run_command(arguments: list[bytes], /) -> int: ...
