"""Keeps workloads and the references' answers on disk, named by what they were made from."""

import functools
import hashlib
import os
import pickle
from collections.abc import Callable
from pathlib import Path

from harness import corpus
from harness.client import Worker
from harness.states import STATES


@functools.cache
def fingerprint(path: Path) -> str:
    return hashlib.sha1(path.read_bytes()).hexdigest()[:16]


def kept(path: Path, make: Callable[[], object]) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{path.name}.{os.getpid()}")
        partial.write_bytes(pickle.dumps(make()))
        partial.replace(path)
    return path


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def workload(self, text: Path, state: str, short: bool) -> Path:
        shape = STATES[state]
        name = (
            f"{fingerprint(text)}-{shape.document_bytes}-{'short' if short else shape.most_bytes}"
        )
        return kept(
            self.folder / fingerprint(Path(corpus.__file__)) / name,
            lambda: corpus.documents(text, shape, short),
        )

    def answers(self, reference: Worker, model: Path, workload: Path, decodes: bool) -> Path:
        """Has the reference answer the workload, unless it has before."""

        def answer() -> object:
            reply = reference.run("answer", model, False, workload=workload, decodes=decodes)
            if "error" in reply:
                raise SystemExit(f"{model}: the reference fails: {reply['error']}")
            return reply

        name = f"{fingerprint(model)}-{fingerprint(workload)}{'-decoded' * decodes}"
        return kept(self.folder / "answers" / name, answer)
