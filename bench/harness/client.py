"""Talks to worker.py."""

import os
import pickle
import subprocess
from pathlib import Path
from typing import Any

from harness.roster import ROSTER

# A load from tokenizer.json must read that file, and not what an earlier one left on disk.
NO_DISK_CACHES = {"TOKIE_NO_COMPILED_CACHE": "1"}
NUMPY_ALONE = {"OPENBLAS_NUM_THREADS": "1"}


class Worker:
    def __init__(self, name: str, home: Path, libraries: dict[str, str]) -> None:
        python = home / ROSTER[name].environment / "bin" / "python"
        self.log = home / f"{name}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [python, "-m", "harness.worker", name],
                cwd=Path(__file__).parent.parent,
                env=os.environ | NO_DISK_CACHES | NUMPY_ALONE | libraries,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self.held: Path | None = None
        self.refused: dict[Path, str] = {}  # Why each model did not load.
        self.failure = self.receive().get("error")

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        try:
            reply: dict[str, Any] = pickle.load(self.process.stdout)
        except EOFError:
            return {"error": f"does not start; see {self.log}"}
        return reply

    def ask(self, verb: str, path: Path, **arguments: Any) -> dict[str, Any]:
        assert self.process.stdin
        pickle.dump((verb, path, arguments), self.process.stdin)
        self.process.stdin.flush()
        return self.receive()

    def hold(self, path: Path | None) -> None:
        if self.held and self.held != path:
            self.ask("release", self.held)
            self.held = None
        if path and not self.held:
            if error := self.ask("hold", path).get("error"):
                self.refused[path] = error
            else:
                self.held = path

    def run(self, job: str, path: Path, fresh: bool, **arguments: Any) -> dict[str, Any]:
        """Runs a job of jobs.py on the model at `path`. A failure gives {"error": reason}.

        Unless it is `fresh`, the job starts from a copy of a process that has loaded the model.
        """
        if not self.failure and path not in self.refused:
            self.hold(None if fresh else path)
        if error := self.failure or self.refused.get(path):
            return {"error": error}
        return self.ask(job, path, **arguments)
