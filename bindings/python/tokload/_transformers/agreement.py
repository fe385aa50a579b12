"""Checks an engine against its original where the original's JSON may not tell the truth.

`tokenizers` works out how to match and decode a token when it is added. If the normalizer changes
later, or the token is added again with other flags, some of the old tables stay, and the JSON does
not show them. So each added token is tried on both. The JSON also keeps only one token for an id.
"""

from itertools import compress
from typing import Any, Literal

import tokenizers

from .engine import Engine

Use = Literal["encode", "split_special", "decode"]

# Once a token's `normalized` has changed, this release matches it both before and after the
# normalizer. No few texts are sure to show that, so an original notes such ids under this name.
MATCHES_TWICE = tokenizers.__version__.startswith("0.22.")
TWICE_MATCHED = "_tokload_twice_matched"


class Disagreement(Exception):
    pass


def check_agreement(engine: Engine, original: Any, use: Use) -> None:
    if use != "decode" and _lost_tokens(engine, original.model, original.get_vocab_size(False)):
        raise Disagreement("two of its tokens have one id")
    for token in engine.added_tokens:
        if use == "decode":
            if not _decoded_alike(engine, original, token):
                raise Disagreement(f"tokenizers decodes {token['content']!r} in a way of its own")
        elif _matched_twice(original, token) or not _encoded_alike(engine, original, token, use):
            raise Disagreement(f"tokenizers matches {token['content']!r} in a way of its own")


def check_framing(engine: Engine, original: Any) -> None:
    """A template that is changed in place keeps its old count of ids, and truncation goes by it."""
    info = engine.tokenizer.info
    if original.num_special_tokens_to_add(False) != len(info.prefix_ids) + len(info.suffix_ids):
        raise Disagreement("tokenizers miscounts the ids that its post-processor adds")


def _lost_tokens(engine: Engine, model: Any, model_size: int) -> bool:
    if isinstance(model, tokenizers.models.Unigram):  # Its tokens are a list.
        return False
    beyond = sum(model.token_to_id(token["content"]) is None for token in engine.added_tokens)
    return len(engine.tokenizer.vocab()) < model_size + beyond


def _matched_twice(original: Any, token: dict[str, Any]) -> bool:
    if token["id"] not in vars(original).get(TWICE_MATCHED, ()):
        return False
    # The second match has nothing left to find if the first takes every place where the token is.
    takes_all = token["special"] and not token["normalized"] and not token["single_word"]
    return original.normalizer is not None or not takes_all


def _decoded_alike(engine: Engine, original: Any, token: dict[str, Any]) -> bool:
    ids = [token["id"]] * 2  # A decoder may strip the ends of the text.
    return all(
        engine.tokenizer.decode(ids, skip_special=skip) == original.decode(tuple(ids), skip)
        for skip in (False, True)  # The patch leaves a tuple to the original.
    )


def _encoded_alike(engine: Engine, original: Any, token: dict[str, Any], use: Use) -> bool:
    # Other threads may be using the original's truncation and padding, so they stay on.
    truncation = original.truncation
    for text in (token["content"], "a" + token["content"]):
        ours = engine.tokenizer.encode(text, add_special=False, parse_special=use == "encode")
        if truncation is not None and len(ours) > truncation["max_length"]:
            continue
        theirs = original.encode(text, add_special_tokens=False)
        if ours != list(compress(theirs.ids, theirs.attention_mask)):
            return False
    return True
