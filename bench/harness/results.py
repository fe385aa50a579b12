"""The raw results of a run, as they are kept in JSON."""

import json
import statistics
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from harness.roster import OURS

LOWER_IS_BETTER = (
    *("ms", "loaded", "peak", "first_us", "second_us"),
    *("stream_ns", "append_us", "reencode_us", "thread_mib"),
)


@dataclass(frozen=True)
class Cell:
    suite: str
    model: str
    text: str = ""
    state: str = ""  # Or the kind of a first call.
    format: str = "json"

    def __str__(self) -> str:
        parts = (self.model, self.text, self.state, "" if self.format == "json" else self.format)
        return " ".join(part for part in parts if part)


Figures = dict[str, Any]


def ranks(figures: Figures) -> bool:
    return "error" not in figures and bool(figures.get("exact", True))


@dataclass
class Results:
    about: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str | None] = field(default_factory=dict)  # None if it did not install.
    cells: dict[Cell, dict[str, Figures]] = field(default_factory=dict)  # Then by engine.
    byte_level: list[str] = field(default_factory=list)  # The models that are.

    @classmethod
    def read(cls, path: Path) -> "Results":
        file = json.loads(path.read_bytes())
        cells = {Cell(**entry["cell"]): entry["engines"] for entry in file["cells"]}
        return cls(file["about"], file["versions"], cells, file["byte_level"])

    def write(self, path: Path) -> None:
        cells = [{"cell": asdict(cell), "engines": row} for cell, row in self.cells.items()]
        file = vars(self) | {"cells": cells}
        path.write_text(json.dumps(file, indent=1) + "\n")

    def add(self, cell: Cell, engine: str, figures: Figures) -> None:
        """Of two sound measurements on the same text, each figure keeps the better. A result that
        differs stays, even if the next run is right."""
        row = self.cells.setdefault(cell, {})
        old = row.get(engine)
        if old and not old.get("exact", True):
            return
        if old and ranks(old) and ranks(figures) and old.get("short") == figures.get("short"):
            figures = {
                name: (min if name in LOWER_IS_BETTER else max)(value, old[name])
                for name, value in figures.items()
            }
        row[engine] = figures

    def update(self, newer: "Results") -> None:
        self.about = newer.about
        self.versions |= newer.versions
        self.byte_level = sorted({*self.byte_level, *newer.byte_level})
        for cell, row in newer.cells.items():
            self.cells.setdefault(cell, {}).update(row)

    def of(self, suite: str, *states: str) -> list[Cell]:
        cells = [cell for cell in self.cells if cell.suite == suite]
        return [cell for cell in cells if cell.state in states] if states else cells

    def encoding(self, byte_level: bool, *states: str) -> list[Cell]:
        cells = self.of("encode", *states)
        return [cell for cell in cells if (cell.model in self.byte_level) == byte_level]

    def figure(self, cell: Cell, engine: str, name: str) -> float | None:
        """None unless the engine was measured there, and was exact."""
        figures = self.cells.get(cell, {}).get(engine, {})
        return figures.get(name) if ranks(figures) else None

    def best_peer(self, cell: Cell, name: str) -> str | None:
        peers = {
            engine: -value if name in LOWER_IS_BETTER else value
            for engine in self.cells.get(cell, {})
            if engine != OURS and (value := self.figure(cell, engine, name))
        }
        return max(peers, key=peers.__getitem__, default=None)

    def best_figure(self, cell: Cell, name: str) -> float | None:
        return self.figure(cell, self.best_peer(cell, name) or "", name)

    def lead(self, cell: Cell, name: str = "speed", peer: str | None = None) -> float | None:
        """How many times better tokload is than `peer`, by default the best exact one."""
        ours = self.figure(cell, OURS, name)
        theirs = self.figure(cell, peer, name) if peer else self.best_figure(cell, name)
        if not ours or not theirs:
            return None
        return theirs / ours if name in LOWER_IS_BETTER else ours / theirs

    def worst(self, cells: list[Cell], name: str = "speed") -> Cell | None:
        leads = {cell: lead for cell in cells if (lead := self.lead(cell, name))}
        return min(leads, key=leads.__getitem__, default=None)


def mean(values: Iterable[float | None]) -> float | None:
    """The geometric mean of those that were measured."""
    known = [value for value in values if value]
    return statistics.geometric_mean(known) if known else None
