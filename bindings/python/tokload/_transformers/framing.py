"""What the patch must know of a post-processor, read from its JSON."""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


class Framing:
    """Raises for a shape whose tokens `tokenizers` gives to other sequences than tokload does."""

    def __init__(self, processor: Json | None) -> None:
        self.json = processor
        *earlier, last = [*_steps(processor)] or [{}]
        pair = [item["Sequence"]["id"] for item in last.get("pair", ()) if "Sequence" in item]
        if any(step["type"] != "ByteLevel" for step in earlier) or (
            last.get("pair") and sorted(pair) != ["A", "B"]
        ):
            raise NotImplementedError("its post-processor numbers sequences in an unusual way")
        # With no post-processor, `tokenizers` counts padding as text, and skips some windows.
        self.numbers_sequences = bool(last)
        # Of a text that is no pair.
        self.types_are_zero = all(
            piece["type_id"] == 0 for item in last.get("single", ()) for piece in item.values()
        )
        # The spelling and id of each token that it adds.
        self.tokens: list[tuple[str, int]] = [last[key] for key in ("cls", "sep") if key in last]
        for special in last.get("special_tokens", {}).values():
            self.tokens += zip(special["tokens"], special["ids"], strict=True)


def _steps(processor: Json | None) -> Iterator[Json]:
    if processor is not None and processor["type"] == "Sequence":
        for each in processor["processors"]:
            yield from _steps(each)
    elif processor is not None:
        yield processor
