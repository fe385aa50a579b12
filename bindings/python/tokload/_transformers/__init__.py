"""Runs the tokenizers of transformers on tokload; see docs/transformers.md.

A tokenizer keeps its `tokenizers.Tokenizer`, here called the original, and that stays the source of
truth. Only two of its methods are redirected: `encode_batch` and `decode`. So settings, copies,
pickles, saved files and libraries that need the real object are right without our help.

hooks.py replaces the methods. link.py keeps an engine (engine.py) in step with each original, and
agreement.py checks that the two agree. batch.py encodes, and encoding.py gives out the results.
"""

import importlib
import os
import re
import warnings
from typing import Any

# The hooks must see every way to change a tokenizer, and other releases may have more.
KNOWN_RELEASES = {"tokenizers": r"0\.2[23]\.\d+", "transformers": r"(4\.57|5)\..*"}

# The class, the attribute's name, and what the class itself had under that name, or None.
_installed_hooks: list[tuple[type, str, Any]] = []


def patch_transformers() -> bool:
    """Makes each tokenizer that transformers loads or copies from now on run on tokload.

    The results stay the same. With a release of transformers or `tokenizers` that the patch does
    not know, it warns, changes nothing and returns False.
    """
    for package, known in KNOWN_RELEASES.items():
        version = importlib.import_module(package).__version__
        if not re.fullmatch(known, version):
            message = f"tokload does not know {package} {version}, so it patches nothing"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
            return False
    from . import hooks

    hooks.install()
    return True


def unpatch_transformers() -> None:
    """Undoes `patch_transformers`, also for the tokenizers that are already loaded."""
    if _installed_hooks:
        from . import hooks

        hooks.remove()


def fallback_reason(tokenizer: Any) -> str | None:
    """Why a tokenizer of transformers does not run on tokload, or None if it does."""
    if not _installed_hooks:
        return "transformers is not patched"
    from . import link

    return link.fallback_reason(tokenizer)


def patch_if_asked() -> None:
    """The plugin that vLLM and SGLang call in each of their processes."""
    if os.environ.get("TOKLOAD_PATCH_TRANSFORMERS") == "1":
        patch_transformers()
