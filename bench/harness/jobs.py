"""The measurements. Each runs in a process of its own, and returns a dictionary of figures."""

import hashlib
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from harness import padding, pages
from harness.corpus import Workload
from harness.engine import Array, Engine
from harness.peers import Tokenizers

Figures = dict[str, Any]
Loader = Callable[[], Engine]

FIRST_TEXT = b"The first text that a tokenizer sees."
WARMING_SECONDS = 0.03


def timed(call: Callable[[Any], Any], argument: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = call(argument)
    return time.perf_counter() - start, result


def digest(data: bytes) -> str:
    return hashlib.sha1(data).hexdigest()


def ids_digest(ids: Array, counts: Array) -> str:
    return digest(ids.astype(np.uint32).tobytes() + counts.astype(np.uint32).tobytes())


def megabytes(documents: list[bytes]) -> float:
    return sum(map(len, documents)) / 1e6


def read(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


def ready(loader: Loader) -> Engine:
    """An engine past its first call, whose cost is counted with loading."""
    engine = loader()
    engine.encode(engine.encode_input([FIRST_TEXT]))
    return engine


def load(loader: Loader) -> Figures:
    before = pages.megabytes("VmRSS")
    seconds, _engine = timed(ready, loader)
    return {
        "ms": seconds * 1e3,
        "loaded": pages.megabytes("VmRSS") - before,
        "peak": pages.megabytes("VmHWM") - before,
    }


def answer(loader: Loader, workload: Path, decodes: bool) -> Figures:
    """What the other jobs must give, from a reference library."""
    engine = loader()
    work: Workload = read(workload)
    answers: Figures = {}
    for name, documents in ("first", work.first), ("steady", work.steady):
        ids, counts = engine.encode_output(engine.encode(engine.encode_input(documents)))
        answers[name] = {"digest": ids_digest(ids, counts)}
        if decodes:
            rows = np.split(ids, np.cumsum(counts)[:-1])
            text = engine.decode_output(engine.decode(engine.decode_input(rows)))
            answers[name] |= {"rows": [row.tobytes() for row in rows], "text": digest(text)}
    return answers


def encode(loader: Loader, workload: Path, answers: Path, unshare: bool) -> Figures:
    work: Workload = read(workload)
    expected = read(answers)
    if unshare:
        pages.unshare()
    engine = ready(loader)
    figures: Figures = {"exact": True}

    def measure(name: str, documents: list[bytes]) -> None:
        seconds, output = timed(engine.encode, engine.encode_input(documents))
        figures[name] = megabytes(documents) / seconds
        figures["exact"] &= ids_digest(*engine.encode_output(output)) == expected[name]["digest"]

    measure("first", work.first)
    spent = 0.0
    for batch in work.warming:
        spent += timed(engine.encode, engine.encode_input(batch))[0]
        if spent > WARMING_SECONDS:
            break
    measure("steady", work.steady)
    return figures


def padded(
    loader: Loader,
    way: str,
    layout: dict[str, Any],
    warming: list[list[bytes]],
    batches: list[list[bytes]],
) -> Figures:
    """The peers' side of tensors.cpp."""
    pages.unshare()
    engine = loader()
    call = padding.WAYS[way](engine, padding.Layout(**layout))
    spent = 0.0
    for batch in warming:
        spent += timed(call.encode, engine.encode_input(batch))[0]
        if spent > WARMING_SECONDS:
            break
    spent, ids = 0.0, b""
    for batch in batches:
        seconds, output = timed(call.encode, engine.encode_input(batch))
        spent += seconds
        ids += call.ids(output).astype(np.int64).tobytes()
    return {"seconds": spent, "digest": digest(ids)}


def decode(loader: Loader, answers: Path) -> Figures:
    engine = loader()
    figures: Figures = {"exact": True}
    for name, expected in read(answers).items():
        rows = [np.frombuffer(row, np.uint32) for row in expected["rows"]]
        seconds, output = timed(engine.decode, engine.decode_input(rows))
        text = engine.decode_output(output)
        figures[name] = len(text) / 1e6 / seconds
        figures["exact"] &= digest(text) == expected["text"]
    return figures


def reference_calls(loader: Loader, workload: Path) -> Figures:
    """The reference's side of calls.cpp."""
    engine = loader()
    assert isinstance(engine, Tokenizers)
    tokenizer = engine.tokenizer
    work: Workload = read(workload)

    def with_offsets(texts: list[str]) -> Any:
        return tokenizer.encode_batch(texts, add_special_tokens=False)

    def stream(ids: list[int]) -> None:
        step = sys.modules["tokenizers"].decoders.DecodeStream(skip_special_tokens=False).step
        for token in ids:
            step(tokenizer, token)

    with_offsets(engine.encode_input(work.first))
    seconds, encodings = timed(with_offsets, engine.encode_input(work.steady))
    ids = [token for encoding in encodings for token in encoding.ids]
    return {
        "offsets": megabytes(work.steady) / seconds,
        "stream_ns": timed(stream, ids)[0] / len(ids) * 1e9,
    }
