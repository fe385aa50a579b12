"""Keeps an engine in step with an original that can change at any time.

A change replaces the records that it outdates, and never edits them. A thread that was still
building for the old state then writes to a record that nobody reads again.
"""

import json
import os
import threading
import time
from collections import deque
from typing import Any, ClassVar

import tokenizers

from .agreement import Use, check_agreement, check_framing
from .engine import Engine

# Where an original keeps its Link. `tokenizers` leaves such attributes out of copies and pickles.
LINK = "_tokload_link"
NOT_LINKED = "its backend was not loaded under this patch"
# A program may change its tokenizer between any two calls. After so many builds, each is followed
# by a pause, in which a tokenizer that has changed again runs on the original.
FREE_BUILDS = 4
PAUSE_PER_BUILD_TIME = 10
# A model that translates sets its post-processor for each call, to one of a few.
KEPT_FRAMINGS = 4


class Built:
    """What stays true of an original while only its post-processor changes."""

    def __init__(self) -> None:
        self.engines: deque[Engine] = deque(maxlen=KEPT_FRAMINGS)
        self.agreed: set[Use] = set()

    def framed_as(self, original: Any) -> Engine | None:
        processor = original.post_processor
        framing = None if processor is None else json.loads(processor.__getstate__())
        return next((each for each in self.engines if each.framing.json == framing), None)


class Link:
    _last_shared_change: ClassVar[object] = object()
    _present_patch: ClassVar[object] = object()

    def __init__(self) -> None:
        self._patch = Link._present_patch
        self._seen_change = Link._last_shared_change
        self._verdicts: dict[Use, Engine | str] = {}
        self._built = Built()
        self._latest: Engine | None = None  # Kept alive, as a change may prove to be none.
        # By process: a forked child has no thread to release a lock that was held in its parent.
        self._judging: dict[int, threading.Lock] = {}
        self._builds = 0
        self._pause_end = 0.0

    @staticmethod
    def change_all() -> None:
        Link._last_shared_change = object()

    @staticmethod
    def cut_all() -> None:
        Link._present_patch = object()

    def change(self, only_framing: bool = False) -> None:
        if not only_framing:
            self._built = Built()
        self._verdicts = {}

    def verdict(self, original: Any, use: Use) -> Engine | str:
        """The engine that stands for `original` as it is now, or why there is none."""
        if self._patch is not Link._present_patch:
            return NOT_LINKED
        if self._seen_change is not (change := Link._last_shared_change):
            self.change()
            self._seen_change = change
        verdicts = self._verdicts
        if use in verdicts:
            return verdicts[use]
        judging = self._judging.setdefault(os.getpid(), threading.Lock())
        if not judging.acquire(blocking=False):
            return "another thread is building it"
        try:
            engine = self._checked_engine(original, use)
            if engine is None:
                return "it is being changed too often"
            verdicts[use] = engine
        except Exception as error:
            verdicts[use] = str(error)
        finally:
            judging.release()
        return verdicts[use]

    def _checked_engine(self, original: Any, use: Use) -> Engine | None:
        built = self._built
        engine = built.framed_as(original) or self._build(original)
        if engine is None:
            return None
        if engine not in built.engines:
            built.engines.append(engine)
        check_framing(engine, original)
        if use not in built.agreed:
            check_agreement(engine, original, use)
            built.agreed.add(use)
        return engine

    def _build(self, original: Any) -> Engine | None:
        start = time.monotonic()
        if start < self._pause_end:
            return None
        try:
            self._latest = Engine.of(original)
            return self._latest
        finally:
            self._builds += 1
            if self._builds > FREE_BUILDS:
                end = time.monotonic()
                self._pause_end = end + PAUSE_PER_BUILD_TIME * (end - start)


def encoding_use(split_special: bool) -> Use:
    return "split_special" if split_special else "encode"


def fallback_reason(tokenizer: Any) -> str | None:
    original = getattr(tokenizer, "backend_tokenizer", None)
    if not isinstance(original, tokenizers.Tokenizer):
        return f"{type(tokenizer).__name__} does not use tokenizers"
    link = vars(original).get(LINK)
    if link is None:
        return NOT_LINKED
    uses: list[Use] = [encoding_use(original.encode_special_tokens), "decode"]
    verdicts = [link.verdict(original, use) for use in uses]
    return next((verdict for verdict in verdicts if isinstance(verdict, str)), None)
