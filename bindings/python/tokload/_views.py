"""How an Encoding shows itself: at a prompt, and in a notebook."""

import codecs
import html
from collections.abc import Iterator
from itertools import cycle

from ._core import Encoding, Tokenizer

MOST_IN_TEXT = 16
MOST_IN_HTML = 4096

# Translucent, so that they suit a light theme and a dark one.
COLOURS = ("#6b40d84d", "#2fb34a59", "#f4ac3666", "#ef414659", "#27b5ea59")


def as_text(encoding: Encoding) -> str:
    shown = [repr(token) for token in encoding.tokens[:MOST_IN_TEXT]]
    if len(encoding) > MOST_IN_TEXT:
        shown.append("...")
    return f"<tokload.Encoding of {len(encoding)} tokens: [{', '.join(shown)}]>"


def _pieces(tokenizer: Tokenizer, ids: list[int]) -> Iterator[tuple[str, list[int]]]:
    """The text and the id of each token. Tokens that share a character are one piece."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    text, group = "", []
    for at, id in enumerate(ids, 1):
        token = tokenizer.token(id)
        text += decoder.decode(token.bytes, at == len(ids)) if token.bytes else token.spelling
        group.append(id)
        held_bytes, _ = decoder.getstate()
        if not held_bytes or at == len(ids):
            yield text, group
            text, group = "", []


def _escaped(text: str) -> str:
    """Shows control characters as escapes, and keeps a notebook from reading $ as mathematics."""
    visible = (c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return html.escape("".join(visible)).replace("$", "<span>$</span>")


def as_html(tokenizer: Tokenizer, ids: list[int]) -> str:
    spans = [
        f'<span title="{" ".join(map(str, group))}" style="background:{colour}">'
        + _escaped(text)
        + ("</span><br>" if text.endswith("\n") else "</span>")
        for colour, (text, group) in zip(cycle(COLOURS), _pieces(tokenizer, ids[:MOST_IN_HTML]))
    ]
    cut = f", of which the first {MOST_IN_HTML} are shown" if len(ids) > MOST_IN_HTML else ""
    return (
        f'<div style="font-family:monospace;white-space:pre-wrap">{"".join(spans)}</div>'
        f"<small>{len(ids)} tokens{cut}</small>"
    )
