"""One state of an original, frozen: a tokload Tokenizer, and a twin for what that cannot give."""

import json
import re
from collections.abc import Callable
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import tokenizers

from .._core import Tokenizer
from .framing import Framing

MODEL = b',"model":{"type":'
UNIGRAM_UNKNOWN = re.compile(re.escape(MODEL) + rb'"Unigram","unk_id":(\d+)')
EMPTY_MODEL = {"type": "BPE", "vocab": {}, "merges": []}

# By their JSON, so that the copies of a tokenizer share an engine. It is kept as bytes, since one
# emoji would make a str four times as large.
_engines: "WeakValueDictionary[bytes, Engine]" = WeakValueDictionary()


class Engine:
    @staticmethod
    def of(original: Any) -> "Engine":
        """Raises if tokload cannot do as `original` does."""
        model = original.model
        if getattr(model, "dropout", None) or getattr(model, "alpha", None):
            raise NotImplementedError("its model cuts words at random")
        whole = original.to_str().encode()
        # Leaves out truncation and padding, which transformers sets for each call.
        text = b'{"version":"1.0",' + whole[whole.index(b'"added_tokens":') :]
        return _engines.get(text) or _engines.setdefault(text, Engine(text, model))

    def __init__(self, text: bytes, model: Any) -> None:
        self._text = text
        self._model = model
        self._stages = json.loads(text[: text.index(MODEL)] + b"}")
        self._idle_twins: list[Any] = []
        self.added_tokens: list[dict[str, Any]] = self._stages["added_tokens"]
        self.framing = Framing(self._stages["post_processor"])
        # JSON as `tokenizers` reads it would round Unigram's scores, and so break ties otherwise.
        exact = text.replace(MODEL, b',"model":{"exact_scores":{},"type":', 1)
        self.tokenizer = Tokenizer.load(exact)

    @cached_property
    def respelled_ids(self) -> set[int]:
        """Those that `Encoding.tokens` may not spell as the vocabulary does."""
        normalizes = self._stages["normalizer"] is not None
        ids = {
            token["id"]
            for token in self.added_tokens  # Each is spelled as the text that it matched.
            if token["lstrip"] or token["rstrip"] or (normalizes and token["normalized"])
        }
        if unigram := UNIGRAM_UNKNOWN.match(self._text, self._text.index(MODEL)):  # Likewise.
            ids.add(int(unigram[1]))
        spell = self.tokenizer.id_to_token
        return ids | {id for spelling, id in self.framing.tokens if spell(id) != spelling}

    def ask_twin(self, call: Callable[[Any], list[Any]], ids: list[list[int]]) -> list[Any]:
        """The encodings that `call` gets from a private `tokenizers.Tokenizer` in this state.

        The original will not do, as it may have changed since it gave `ids`.
        """
        try:
            twin = self._idle_twins.pop()
        except IndexError:
            twin = self._twin_that_shares_the_model()
        encodings = call(twin)
        if [encoding.ids for encoding in encodings] != ids:  # The model has changed in place.
            twin = tokenizers.Tokenizer.from_buffer(self._text)
            encodings = call(twin)
        self._idle_twins.append(twin)
        if [encoding.ids for encoding in encodings] != ids:
            raise RuntimeError("tokenizers does not give the ids that tokload gave for this text")
        return encodings

    def _twin_that_shares_the_model(self) -> Any:
        stages = {**self._stages, "added_tokens": [], "model": EMPTY_MODEL}
        twin = tokenizers.Tokenizer.from_str(json.dumps(stages))
        twin.model = self._model
        fields = ({k: v for k, v in token.items() if k != "id"} for token in self.added_tokens)
        twin.add_tokens([tokenizers.AddedToken(**token) for token in fields])
        return twin
