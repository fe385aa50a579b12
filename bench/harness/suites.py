"""Decides which engine runs which job, and in what kind of process."""

import functools
import itertools
import json
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path

from harness import corpus, install
from harness.client import Worker
from harness.models import Model
from harness.results import Cell, Results
from harness.roster import OURS, REFERENCE, ROSTER
from harness.states import LIST_STATES, ON_ONE_THREAD, STATES
from harness.store import Store

# The share of the leader's speed that a peer must reach on a short text to run the whole,
# and on the whole to run again.
SHARE_TO_GO_ON = 0.6
SHARE_TO_REPEAT = 0.8
SLOWEST_IN_FULL = 10  # MB/s. A slower engine gains nothing from a longer text.
FORMAT_REPEATS = 4
FORMAT_PEERS = {"sentencepiece": "sentencepiece", "gguf": "libllama"}
FIRST_CALLS = ("offsets", "decode", "stream", "token_to_id")
CALLS_BYTES = 5_000_000


@dataclass
class Suites:
    workers: dict[str, Worker]  # Of the chosen engines.
    references: dict[str, Worker]  # By format, where it is not tokenizer.json's.
    store: Store
    build: Path
    states: list[str]
    rounds: int
    thorough: bool  # Whether every peer runs every cell, freshly loaded and on the full text.
    results: Results = field(default_factory=Results)

    def peers(self, model: Model) -> list[str]:
        """Those that read a format of the model."""
        return [x for x in self.workers if x != OURS and ROSTER[x].format in model.files]

    def states_of(self, suite: str, model: Model) -> list[str]:
        """Two threads are compared only on byte-level models, where the fast peers compete."""
        if suite != "encode":
            return {"decode": ["decode"], "lists": LIST_STATES, "load": [], "calls": []}.get(
                suite, ["bulk"]
            )
        return [x for x in self.states if model.byte_level or STATES[x].threads == 1]

    def answers(self, model: Model, kind: str, workload: Path, state: str) -> Path:
        kind = kind if kind in self.references else "json"
        decodes = state == "decode"
        return self.store.answers(self.references[kind], model.files[kind], workload, decodes)

    def record(self, suite: str, model: Model, texts: list[Path]) -> None:
        """Gets the references' answers before any timing starts."""
        for kind in model.files if suite == "formats" else ["json"]:
            for text, state in itertools.product(texts, self.states_of(suite, model)):
                for short in (
                    (False, True) if state in ("bulk", "decode", *LIST_STATES) else (False,)
                ):
                    self.answers(model, kind, self.store.workload(text, state, short), state)

    def run(self, cell: Cell, engine: str, model: Model, text: Path, short: bool = False) -> None:
        """Encodes or decodes one cell, if the engine is a chosen one."""
        if engine not in self.workers:
            return
        entry, state = ROSTER[engine], STATES[cell.state]
        workload = self.store.workload(text, cell.state, short)
        answers = self.answers(model, cell.format, workload, cell.state)
        kind = model.published if entry.reads_ranks else entry.format
        path = model.files[cell.format if cell.suite == "formats" else kind]
        # Some peers settle their number of threads while loading.
        forks = entry.forks and (state.threads == 1 or entry.often_leads)
        fresh = self.thorough or not (forks or (short and cell.state == "decode"))
        # Unsharing takes longer than a short run, and changes little for a slow engine.
        unshare = not fresh and (not short or engine == REFERENCE)
        run = functools.partial(self.workers[engine].run, answers=answers, unshare=unshare)
        if cell.state == "decode":
            figures = run("decode", path, fresh)
        elif state.as_lists:
            figures = run("lists", path, fresh, workload=workload)
        else:
            how = {"threads": state.threads, "timed_every": state.timed_every}
            figures = run("encode", path, fresh, workload=workload, **how)
        self.results.add(cell, engine, figures | {"short": short})

    def near_the_lead(self, cell: Cell, share: float) -> list[str]:
        least = share * (self.results.best_figure(cell, "speed") or 0)
        peers = [name for name in self.results.cells.get(cell, {}) if name != OURS]
        return [x for x in peers if (self.results.figure(cell, x, "speed") or -1) >= least]

    def try_all(self, cell: Cell, model: Model, text: Path) -> None:
        """Runs on the start of the text each peer that has not run the cell yet."""
        for name in self.peers(model):
            # Each run of a peer that cannot be forked costs a load.
            affordable = ROSTER[name].forks or cell.state == "decode" or text.stem == "english"
            if affordable and name not in self.results.cells.get(cell, {}) and not self.thorough:
                self.run(cell, name, model, text, short=True)

    def contenders(self, cell: Cell, model: Model) -> list[str]:
        """The peers that might lead, by what is known of the cell so far."""
        near = self.near_the_lead(cell, SHARE_TO_GO_ON)
        return [
            name
            for name in self.peers(model)
            if self.thorough
            or name in near
            or (ROSTER[name].often_leads and cell.state in ("bulk", *LIST_STATES))
        ]

    def compare(self, cell: Cell, peers: list[str], model: Model, text: Path) -> None:
        """Engines take turns, so that a slow spell of the machine falls on all of them."""
        for _ in range(self.rounds):
            self.run(cell, OURS, model, text)
            for name in peers:
                figures = self.results.cells.get(cell, {}).get(name, {})
                slow = figures.get("short") and figures.get("speed", 0) < SLOWEST_IN_FULL
                self.run(cell, name, model, text, short=bool(slow))
            peers = [x for x in self.near_the_lead(cell, SHARE_TO_REPEAT) if x in peers]

    def survey(self, model: Model, texts: list[Path]) -> None:
        """Lets any peer earn a place in the cells of `encode`."""
        for text in texts:
            self.try_all(Cell("encode", model.name, text.stem, "bulk"), model, text)

    def encode(self, model: Model, texts: list[Path]) -> None:
        if model.byte_level:
            self.results.byte_level.append(model.name)
        else:
            self.survey(model, texts)
        states = self.states_of("encode", model)
        for text in texts:
            bulk = Cell("encode", model.name, text.stem, "bulk")
            if "bulk" in states:
                self.compare(bulk, self.contenders(bulk, model), model, text)
                if REFERENCE not in self.results.cells[bulk]:
                    self.run(bulk, REFERENCE, model, text, short=True)
            peers = self.contenders(bulk, model)
            for state in states:
                if state != "bulk":
                    self.compare(replace(bulk, state=state), peers, model, text)
                if (alone := ON_ONE_THREAD.get(state, state)) not in states:
                    self.compare(replace(bulk, state=alone), [], model, text)
            # A peer that a second thread slows down is free not to use it.
            for name in peers if {"bulk", "bulk-2"} <= {*states} else ():
                self.results.add(
                    replace(bulk, state="bulk-2"), name, self.results.cells[bulk][name]
                )

    def compare_all(self, suite: str, model: Model, texts: list[Path]) -> None:
        for text, state in itertools.product(texts, self.states_of(suite, model)):
            cell = Cell(suite, model.name, text.stem, state)
            self.try_all(cell, model, text)
            self.compare(cell, self.contenders(cell, model), model, text)

    def decode(self, model: Model, texts: list[Path]) -> None:
        if model.byte_level:
            self.results.byte_level.append(model.name)
        self.compare_all("decode", model, texts)

    def lists(self, model: Model, texts: list[Path]) -> None:
        self.compare_all("lists", model, texts)

    def patterns(self, model: Model, texts: list[Path]) -> None:
        self.compare_all("patterns", model, texts)

    def load_once(self, cell: Cell, engine: str | None, model: Model) -> None:
        if engine in self.workers:
            figures = self.workers[engine].run("load", model.files[cell.format], fresh=True)
            self.results.add(cell, engine, figures)

    def with_compiled(self, model: Model) -> Model:
        target = self.build / "compiled" / model.name / "tokenizer.tokload"
        if OURS in self.workers and install.compile_model(model.files["json"], self.build, target):
            return replace(model, files=model.files | {"compiled": target})
        return model

    def load(self, model: Model, _texts: list[Path]) -> None:
        cell = Cell("load", model.name)
        for name in self.workers:
            if ROSTER[name].format == "json" and ROSTER[name].loads_natively:
                self.load_once(cell, name, model)
        for engine in {OURS, REFERENCE, self.results.best_peer(cell, "ms")}:
            self.load_once(cell, engine, model)
        model = self.with_compiled(model)
        if compiled := model.files.get("compiled"):
            # Under this name, the adapter maps it.
            mapped = compiled.with_stem("mapped")
            mapped.unlink(missing_ok=True)
            mapped.hardlink_to(compiled)
            model = replace(model, files=model.files | {"mapped": mapped})
            for kind in ("compiled", "mapped") * 3:
                self.load_once(Cell("load", model.name, format=kind), OURS, model)

    def formats(self, model: Model, texts: list[Path]) -> None:
        model = self.with_compiled(model)
        for repeat in range(FORMAT_REPEATS):
            for kind in model.files:
                peer = FORMAT_PEERS.get(kind, "") if repeat < 2 else ""
                loading = Cell("formats", model.name, format=kind)
                self.load_once(loading, OURS, model)
                self.load_once(loading, peer, model)
                for text in texts:
                    cell = Cell("formats", model.name, text.stem, "bulk", kind)
                    self.run(cell, OURS, model, text)
                    self.run(cell, peer, model, text, short=True)

    def first_calls(self, model: Model) -> None:
        for kind, engine in itertools.product(FIRST_CALLS, (OURS, OURS, REFERENCE)):
            if engine in self.workers:
                run = self.workers[engine].run
                figures = run("first_call", model.files["json"], True, kind=kind)
                self.results.add(Cell("first calls", model.name, state=kind), engine, figures)

    def calls(self, model: Model, texts: list[Path]) -> None:
        self.first_calls(model)
        for text in texts:
            cell = Cell("calls", model.name, text.stem)
            if REFERENCE in self.workers:
                workload = self.store.workload(text, "bulk", short=True)
                run = self.workers[REFERENCE].run
                figures = run("reference_calls", model.files["json"], True, workload=workload)
                self.results.add(cell, REFERENCE, figures)
            for _ in range(3 if OURS in self.workers else 0):
                done = subprocess.run(
                    (self.build / "bin" / "bench_calls", model.files["json"]),
                    input=corpus.head(text.read_bytes(), CALLS_BYTES),
                    capture_output=True,
                )
                failure = {"error": done.stderr.decode().strip()}
                self.results.add(
                    cell, OURS, failure if done.returncode else json.loads(done.stdout)
                )
