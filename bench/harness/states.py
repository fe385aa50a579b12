"""The ways in which an engine is given text."""

from dataclasses import dataclass

KIB = 1024


@dataclass(frozen=True)
class State:
    title: str
    document_bytes: int
    most_bytes: int | None = None  # How much of the text is used.
    threads: int = 1
    # 0 gives all documents in one batch. N gives each in a call of its own, and times every Nth
    # call, after touching enough other memory to empty the processor's caches.
    timed_every: int = 0
    as_lists: bool = False  # Each is a call of its own that gives a list, and all are timed.


STATES = {
    "request": State("A request", 4 * KIB, 1024 * KIB, timed_every=7),
    "prompt": State("A long prompt", 128 * KIB, 2048 * KIB, threads=2, timed_every=1),
    "bulk": State("Bulk", 4 * KIB),
    "bulk-2": State("Bulk, two threads", 4 * KIB, threads=2),
    "prompt-1": State("A long prompt, one thread", 128 * KIB, 2048 * KIB, timed_every=1),
    "lines": State("Lines of 50 bytes", 50, 1024 * KIB),
    "list-50B": State("50 B", 50, 1024 * KIB, as_lists=True),
    "list-4KiB": State("4 KiB", 4 * KIB, 2048 * KIB, as_lists=True),
    "list-1MB": State("1 MB", 1_000_000, 2_000_000, as_lists=True),
    "decode": State("Decoding", 1_000_000, 2_000_000),
}
MAIN_STATES = ("request", "prompt", "bulk", "bulk-2")
LIST_STATES = [name for name, state in STATES.items() if state.as_lists]
# Each state with two threads, and the same work on one.
ON_ONE_THREAD = {"prompt": "prompt-1", "bulk-2": "bulk"}
