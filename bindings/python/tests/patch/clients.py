#!/usr/bin/env python3
"""Runs sentence-transformers and a pipeline of transformers with and without the patch.

Needs `pip install sentence-transformers`, and downloads two small models.
"""

import sys
from typing import Any

import transformers
from sentence_transformers import SentenceTransformer

import tokload

TEXTS = [
    "Ada Lovelace wrote to Charles Babbage from London.",
    "Jos\xe9 \U0001f600 left Z\xfcrich for \u6771\u4eac, and now works at Nestl\xe9.",
    "The Rhine flows past Basel, Strasbourg and Cologne. " * 60,
]


def embeddings() -> tuple[Any, Any]:
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return model.encode(TEXTS).tolist(), model.tokenizer


def entities() -> tuple[Any, Any]:
    tag = transformers.pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first")
    return tag(TEXTS, stride=16), tag.tokenizer


def main() -> int:
    failed = False
    for client in (embeddings, entities):
        tokload.unpatch_transformers()
        expected, _ = client()
        tokload.patch_transformers()
        found, tokenizer = client()
        reason = tokload.fallback_reason(tokenizer)
        verdict = "the same" if found == expected else "DIFFERENT"
        print(f"{client.__name__}: {sum(map(len, found))}, {verdict}, {reason or 'on tokload'}")
        failed |= found != expected or reason is not None
    return failed


if __name__ == "__main__":
    sys.exit(main())
