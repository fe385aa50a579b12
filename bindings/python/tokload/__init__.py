"""Loads a Hugging Face tokenizer in any format, and gives exactly its ids, fast.

>>> tokenizer = tokload.Tokenizer.load("Qwen/Qwen3-8B")
>>> tokenizer.decode(tokenizer.encode("Hello, world!"))
'Hello, world!'
"""

from ._core import DecodeStream, Encoding, Tokenizer, __version__
from ._errors import (
    ArgumentError,
    Error,
    FileError,
    LimitError,
    MalformedError,
    MissingFactError,
    NotFoundError,
    TemplateError,
    UnsupportedError,
)
from ._sources import check, inspect, load

Tokenizer.load = staticmethod(load)  # type: ignore[method-assign]

# These are imported on first use, as even `typing` takes longer to import than the rest of tokload.
_LAZY_NAMES = {
    "_chat": ("ChatEncoding", "ChatSupport", "ChatTemplate", "ReplyParser", "ReplySyntax"),
    "_records": ("AddedToken", "Chunk", "Finding", "Info", "Segment", "Token"),
    "_transformers": ("fallback_reason", "patch_transformers", "unpatch_transformers"),
}

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._chat import ChatEncoding, ChatSupport, ChatTemplate, ReplyParser, ReplySyntax
    from ._records import AddedToken, Chunk, Finding, Info, Segment, Token
    from ._transformers import fallback_reason, patch_transformers, unpatch_transformers
else:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY_NAMES.items():
            if name in names:
                from importlib import import_module

                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "AddedToken",
    "ArgumentError",
    "ChatEncoding",
    "ChatSupport",
    "ChatTemplate",
    "Chunk",
    "DecodeStream",
    "Encoding",
    "Error",
    "FileError",
    "Finding",
    "Info",
    "LimitError",
    "MalformedError",
    "MissingFactError",
    "NotFoundError",
    "ReplyParser",
    "ReplySyntax",
    "Segment",
    "TemplateError",
    "Token",
    "Tokenizer",
    "UnsupportedError",
    "__version__",
    "check",
    "fallback_reason",
    "inspect",
    "patch_transformers",
    "unpatch_transformers",
]
