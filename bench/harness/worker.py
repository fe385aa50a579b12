"""The process that serves one engine: it imports the library, and forks for each job.

Requests and replies are pickles on the standard streams. A request is `(verb, path, arguments)`.
"hold" forks a copy that loads `path` and serves the requests up to "release", so that their jobs
start from a tokenizer that is loaded but has seen no text. Any other verb names a job,
which may use as many cores as its argument `threads` says.
"""

import functools
import gc
import os
import pickle
import pkgutil
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import jobs
from harness.engine import Engine
from harness.roster import ROSTER

JOB_SECONDS = 10  # Of processor time, so that a busy machine fails nobody.
HUNG_SECONDS = 120
PATIENT_JOBS = ("answer",)
CORES = sorted(os.sched_getaffinity(0))


def allow_threads(count: int) -> None:
    """The peers read these settings when they first start their threads."""
    os.sched_setaffinity(0, CORES[-count:])
    for name in "FASTOKENS_BPE_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS":
        os.environ[name] = str(count)
    os.environ["TOKENIZERS_PARALLELISM"] = "true" if count > 1 else "false"
    Engine.threads = count


class Server:
    def __init__(self, name: str) -> None:
        self.requests = os.fdopen(0, "rb")
        self.replies = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self.adapter: type[Engine] = pkgutil.resolve_name(f"harness.{ROSTER[name].adapter}")
        self.held: Engine | None = None

    def reply(self, figures: jobs.Figures) -> None:
        pickle.dump(figures, self.replies)
        self.replies.flush()

    def serve(self) -> None:
        while self.requests.peek(1):
            verb, path, arguments = pickle.load(self.requests)
            if verb == "release":
                break
            if verb == "hold":
                self.in_child(functools.partial(self.hold, path))
            else:
                self.in_child(functools.partial(self.run, verb, path, arguments))

    def hold(self, path: Path) -> jobs.Figures:
        self.held = self.adapter(path)
        self.reply({})
        self.serve()
        return {}

    def run(self, verb: str, path: Path, arguments: dict[str, Any]) -> jobs.Figures:
        if verb not in PATIENT_JOBS:
            signal.alarm(HUNG_SECONDS)
            signal.setitimer(signal.ITIMER_PROF, JOB_SECONDS)
        allow_threads(arguments.pop("threads", 1))
        figures: jobs.Figures = getattr(jobs, verb)(
            lambda: self.held or self.adapter(path), **arguments
        )
        return figures

    def in_child(self, work: Callable[[], jobs.Figures]) -> None:
        if (child := os.fork()) == 0:
            try:
                figures = work()
            except BaseException as error:  # A panic in Rust is no Exception.
                figures = {"error": f"{type(error).__name__}: {error}"[:200]}
            self.reply(figures)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == -signal.SIGPROF:
            self.reply({"error": f"took over {JOB_SECONDS} s"})
        elif status != 0:
            self.reply({"error": f"crashed with status {status}"})


def main(name: str) -> None:
    allow_threads(1)
    server = Server(name)
    server.adapter.start()
    gc.disable()
    server.reply({})
    server.serve()


if __name__ == "__main__":
    main(*sys.argv[1:])
