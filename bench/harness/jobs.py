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
from harness.engine import Array, Engine, flatten
from harness.peers import Tokenizers

Figures = dict[str, Any]
Loader = Callable[[], Engine]

FIRST_TEXT = b"The first text that a tokenizer sees."
WARMING_SECONDS = 0.03
OTHER_BYTES = 64 << 20
CACHE_LINE_BYTES = 64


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


def first_call(loader: Loader, kind: str) -> Figures:
    """The first call of a kind after a load and one sentence, and the same call again."""
    engine = loader()
    ids, _ = engine.encode_output(engine.encode(engine.encode_input([FIRST_TEXT])))
    call = engine.other_calls(FIRST_TEXT.decode(), ids.tolist())[kind]
    first, second = (timed(lambda _: call(), None)[0] * 1e6 for _ in range(2))
    return {"first_us": first, "second_us": second}


def answer(loader: Loader, workload: Path, decodes: bool) -> Figures:
    """What the other jobs must give, from a reference library."""
    engine = loader()
    ids, counts = engine.encode_output(engine.encode(engine.encode_input(read(workload))))
    answers: Figures = {"digest": ids_digest(ids, counts)}
    if decodes:
        rows = np.split(ids, np.cumsum(counts)[:-1])
        text = engine.decode_output(engine.decode(engine.decode_input(rows)))
        answers |= {"rows": [row.tobytes() for row in rows], "text": digest(text)}
    return answers


def in_one_batch(engine: Engine, documents: list[bytes]) -> tuple[float, str]:
    """The speed, and the digest of the ids."""
    seconds, output = timed(engine.encode, engine.encode_input(documents))
    return megabytes(documents) / seconds, ids_digest(*engine.encode_output(output))


def one_by_one(engine: Engine, documents: list[bytes], timed_every: int) -> tuple[float, str]:
    """The first call, which may start threads, is not among those that are timed."""
    other_memory = np.ones(OTHER_BYTES, np.uint8)[::CACHE_LINE_BYTES]
    rows, sampled, spent = [], [], 0.0
    for at, document in enumerate(documents):
        counts = at % timed_every == 0 and (at > 0 or len(documents) <= timed_every)
        if counts:
            other_memory += 1
        # The text has just arrived, so it is all that the processor's caches hold.
        seconds, output = timed(engine.encode_one, engine.encode_input([document]))
        rows.append(np.array(engine.encode_one_output(output), np.uint32))
        del output
        if counts:
            sampled.append(document)
            spent += seconds
    return megabytes(sampled) / spent, ids_digest(*flatten(rows))


def encode(
    loader: Loader, workload: Path, answers: Path, timed_every: int, unshare: bool
) -> Figures:
    if unshare:
        pages.unshare()
    engine, documents = ready(loader), read(workload)
    speed, ids = (
        one_by_one(engine, documents, timed_every)
        if timed_every
        else in_one_batch(engine, documents)
    )
    return {"speed": speed, "exact": ids == read(answers)["digest"]}


def lists(loader: Loader, workload: Path, answers: Path, unshare: bool) -> Figures:
    if unshare:
        pages.unshare()
    engine, documents = ready(loader), read(workload)
    call, texts = engine.list_encoder(), Engine.encode_input(engine, documents)
    seconds, rows = timed(list, map(call, texts))
    exact = ids_digest(*flatten(rows)) == read(answers)["digest"]
    return {"speed": megabytes(documents) / seconds, "exact": exact}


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


def decode(loader: Loader, answers: Path, unshare: bool) -> Figures:
    """The engine has decoded nothing yet, so any table that it builds for that is timed."""
    if unshare:
        pages.unshare()
    engine, expected = ready(loader), read(answers)
    rows = [np.frombuffer(row, np.uint32) for row in expected["rows"]]
    seconds, output = timed(engine.decode, engine.decode_input(rows))
    text = engine.decode_output(output)
    return {"speed": len(text) / 1e6 / seconds, "exact": digest(text) == expected["text"]}


def reference_calls(loader: Loader, workload: Path) -> Figures:
    """The reference's side of calls.cpp."""
    engine = loader()
    assert isinstance(engine, Tokenizers)
    tokenizer = engine.tokenizer
    documents = read(workload)
    warming, documents = documents[::2], documents[1::2]

    def with_offsets(texts: list[str]) -> Any:
        return tokenizer.encode_batch(texts, add_special_tokens=False)

    def stream(ids: list[int]) -> None:
        step = sys.modules["tokenizers"].decoders.DecodeStream(skip_special_tokens=False).step
        for token in ids:
            step(tokenizer, token)

    with_offsets(engine.encode_input(warming))
    seconds, encodings = timed(with_offsets, engine.encode_input(documents))
    ids = [token for encoding in encodings for token in encoding.ids]
    return {
        "offsets": megabytes(documents) / seconds,
        "stream_ns": timed(stream, ids)[0] / len(ids) * 1e9,
    }
