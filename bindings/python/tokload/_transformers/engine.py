"""One state of an original, frozen: a tokload Tokenizer, and a twin for what that cannot give."""

import json
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import tokenizers

from .._core import Tokenizer

MODEL = ',"model":{"type":'
EMPTY_MODEL = {"type": "BPE", "vocab": {}, "merges": []}

# By their JSON, so that the copies of a tokenizer share an engine.
_engines: "WeakValueDictionary[str, Engine]" = WeakValueDictionary()


class Engine:
    @staticmethod
    def of(original: Any) -> "Engine":
        """Raises if tokload cannot do as `original` does."""
        model = original.model
        if getattr(model, "dropout", None) or getattr(model, "alpha", None):
            raise NotImplementedError("its model cuts words at random")
        whole = original.to_str()
        # Leaves out truncation and padding, which transformers sets for each call.
        text = '{"version":"1.0",' + whole[whole.index('"added_tokens":') :]
        return _engines.get(text) or _engines.setdefault(text, Engine(text, model))

    def __init__(self, text: str, model: Any) -> None:
        self._text = text
        self._model = model
        self._stages = json.loads(text[: text.index(MODEL)] + "}")
        self._idle_twins: list[Any] = []
        exact = text.replace(MODEL, ',"model":{"exact_scores":{},"type":', 1)
        self.tokenizer = Tokenizer.load(exact.encode())
        self.framing = self._stages["post_processor"]
        self.added_tokens: list[dict[str, Any]] = self._stages["added_tokens"]
        self.types_are_zero = _types_are_zero(self.framing)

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
            twin = tokenizers.Tokenizer.from_str(self._text)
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


def _types_are_zero(processor: dict[str, Any] | None) -> bool:
    """Whether a text that is no pair has only the type id 0."""
    if processor is None:
        return True
    pieces = (piece for item in processor.get("single", ()) for piece in item.values())
    return all(piece["type_id"] == 0 for piece in pieces) and all(
        map(_types_are_zero, processor.get("processors", ()))
    )
