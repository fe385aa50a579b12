"""The methods of `tokenizers` and transformers that the patch replaces."""

import functools
import threading
from collections.abc import Callable, Iterator
from typing import Any

from tokenizers import Encoding, Tokenizer
from tokenizers.decoders import Decoder
from tokenizers.models import Model
from tokenizers.normalizers import Normalizer
from tokenizers.normalizers import Sequence as Normalizers
from tokenizers.pre_tokenizers import PreTokenizer
from tokenizers.pre_tokenizers import Sequence as PreTokenizers
from tokenizers.processors import PostProcessor
from tokenizers.processors import Sequence as PostProcessors
from transformers import PreTrainedTokenizerFast

from . import _installed_hooks
from .agreement import MATCHES_TWICE, TWICE_MATCHED
from .batch import Batch
from .encoding import LazyEncoding, to_original
from .engine import Engine
from .link import LINK, Link, encoding_use

Method = Callable[..., Any]
STAGES = ("normalizer", "pre_tokenizer", "model", "post_processor", "decoder")

_lock = threading.Lock()


def install() -> None:
    with _lock:
        if _installed_hooks:
            return
        for owner, name, make_hook in _hooks():
            before = vars(owner).get(name)
            method = getattr(owner, name)
            hook = functools.wraps(method)(make_hook(method))
            setattr(owner, name, staticmethod(hook) if isinstance(before, staticmethod) else hook)
            _installed_hooks.append((owner, name, before))


def remove() -> None:
    with _lock:
        while _installed_hooks:
            owner, name, before = _installed_hooks.pop()
            if before is None:
                delattr(owner, name)
            else:
                setattr(owner, name, before)
        # No hook will see the changes from now on. Yet one that was bound, as CLIP binds `decode`,
        # can still be called, and the patch may come back.
        Link.cut_all()


def _hooks() -> Iterator[tuple[type, str, Callable[[Method], Method]]]:
    yield Tokenizer, "encode_batch", _encoding
    yield Tokenizer, "decode", _decoding
    yield Tokenizer, "__setattr__", _setting_stage
    yield Tokenizer, "add_tokens", _adding_tokens
    yield Tokenizer, "add_special_tokens", _adding_tokens
    # Tokenizers may share a stage, and a stage does not know its tokenizers.
    for name in ("train", "train_from_iterator"):
        yield Tokenizer, name, _changing_all
    for stage in (Normalizer, PreTokenizer, Model, PostProcessor, Decoder):
        yield stage, "__setattr__", _changing_all
    for sequence in (Normalizers, PreTokenizers, PostProcessors):
        yield sequence, "__setitem__", _changing_all
    yield Tokenizer, "post_process", _taking_encodings
    yield PostProcessor, "process", _taking_encodings
    yield Encoding, "merge", _taking_encodings
    # Last, so that no tokenizer is linked before its changes can be seen.
    yield PreTrainedTokenizerFast, "__init__", _linking
    yield Tokenizer, "__setstate__", _linking_copy


def _linking(method: Method) -> Method:
    def hook(self: Any, /, *args: Any, **kwargs: Any) -> None:
        method(self, *args, **kwargs)
        original = vars(self).get("_tokenizer")
        if isinstance(original, Tokenizer):
            vars(original).setdefault(LINK, Link())

    return hook


def _linking_copy(method: Method) -> Method:
    def hook(self: Any, state: Any) -> None:
        method(self, state)
        vars(self).pop(TWICE_MATCHED, None)
        vars(self)[LINK] = Link()

    return hook


# Whatever stops tokload, the original then gives its own result or raises its own error.
def _encoding(method: Method) -> Method:
    def hook(
        self: Any, input: Any, is_pretokenized: Any = False, add_special_tokens: Any = True
    ) -> Any:
        link = self.__dict__.get(LINK)
        if link is not None and type(is_pretokenized) is type(add_special_tokens) is bool:
            # Read at once: another thread may set its own while an engine is being built.
            settings = self.truncation, self.padding, self.encode_special_tokens
            engine = link.verdict(self, encoding_use(settings[2]))
            if isinstance(engine, Engine):
                try:
                    batch = Batch(engine, input, is_pretokenized, add_special_tokens, *settings)
                    return [LazyEncoding(batch, row) for row in range(len(input))]
                except Exception:
                    pass
        return method(self, input, is_pretokenized, add_special_tokens)

    return hook


def _decoding(method: Method) -> Method:
    def hook(self: Any, ids: Any, skip_special_tokens: Any = True) -> Any:
        link = self.__dict__.get(LINK)
        if link is not None and type(ids) is list and type(skip_special_tokens) is bool:
            engine = link.verdict(self, "decode")
            if isinstance(engine, Engine):
                try:
                    return engine.tokenizer.decode(ids, skip_special=skip_special_tokens)
                except Exception:
                    pass
        return method(self, ids, skip_special_tokens)

    return hook


def _setting_stage(method: Method) -> Method:
    def hook(self: Any, name: str, value: Any) -> None:
        method(self, name, value)
        if name in STAGES and LINK in vars(self):
            vars(self)[LINK].change(only_framing=name == "post_processor")

    return hook


def _adding_tokens(method: Method) -> Method:
    def hook(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        before = self.get_added_tokens_decoder() if MATCHES_TWICE else {}
        try:
            return method(self, *args, **kwargs)
        finally:
            after = self.get_added_tokens_decoder() if before else {}
            for id in before.keys() & after.keys():
                if before[id].normalized != after[id].normalized:
                    vars(self).setdefault(TWICE_MATCHED, set()).add(id)
            if LINK in vars(self):
                vars(self)[LINK].change()

    return hook


def _changing_all(method: Method) -> Method:
    def hook(*args: Any, **kwargs: Any) -> Any:
        try:
            return method(*args, **kwargs)
        finally:
            Link.change_all()

    return hook


def _taking_encodings(method: Method) -> Method:
    def hook(*args: Any, **kwargs: Any) -> Any:
        named = {name: to_original(value) for name, value in kwargs.items()}
        return method(*map(to_original, args), **named)

    return hook
