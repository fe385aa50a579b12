"""From a path, bytes or a Hub id to a tokenizer, its facts or its faults."""

from __future__ import annotations

import os

from . import _core
from ._errors import Error, FileError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from typing_extensions import Unpack

    from ._core import Tokenizer, _LoadOptions, _Path, _Source
    from ._records import Finding, Info

    Outcome = TypeVar("Outcome")


def load(
    source: _Source, /, *, download: bool = True, **options: Unpack[_LoadOptions]
) -> Tokenizer:
    """Loads a file of any format, a model's folder, a Hub id or an Ollama name; or the bytes of a
    file, or a dict from the names of files to their bytes.

    A Hub id is downloaded, without the weights, if huggingface_hub is installed.
    """
    if isinstance(source, str | os.PathLike):
        return _on_disk(source, download, lambda path: _core.load_path(path, **options))
    if isinstance(source, bytes | bytearray | memoryview):
        source = {"memory": bytes(source)}
    if not hasattr(source, "keys"):
        raise TypeError(f"source must be a path, bytes or a dict, not {type(source).__name__}")
    return _core.load_files(source, **options)


def inspect(source: _Source, /, *, download: bool = True, **options: Unpack[_LoadOptions]) -> Info:
    """What a source holds, and why it was read that way. Takes what Tokenizer.load does."""
    return load(source, download=download, **options).info


def check(
    source: _Path, /, *, download: bool = True, **options: Unpack[_LoadOptions]
) -> list[Finding]:
    """What would break a load or change ids in common runtimes, problems first."""
    if not isinstance(source, str | os.PathLike):  # To `load`, bytes are content and not a path.
        raise TypeError(f"source must be a path or a model's name, not {type(source).__name__}")
    return _on_disk(source, download, lambda path: _core.check_path(path, **options))


def _on_disk(source: _Path, download: bool, read: Callable[[_Path], Outcome]) -> Outcome:
    """Asks the Hub before the cache, which may hold only some of a model's files."""
    files = _core.files_on_hub(source) if download and isinstance(source, str) else None
    if files is None:
        return read(source)
    model, revision, folder, patterns = files
    try:
        from huggingface_hub import snapshot_download

        snapshot = snapshot_download(model, revision=revision, allow_patterns=patterns)
    except Exception as failure:  # Its kinds differ between releases, and between HTTP clients.
        try:
            return read(source)  # The cache or Ollama's store may have it.
        except Error as error:
            error.args = (f"{error}\nIt was not downloaded: {failure}",)
            raise error from failure
    try:
        return read(os.path.join(snapshot, folder))
    except FileError:
        return read(source)  # By its name, the error says what else to fetch, such as a GGUF.
