"""The project's speed and memory targets, and how a run stands against them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from harness.models import CORE_MODELS, LARGE_MODELS
from harness.results import Cell, Results, mean, ranks
from harness.roster import OURS, REFERENCE
from harness.states import MAIN_STATES, ON_ONE_THREAD, STATES


@dataclass(frozen=True)
class Target:
    name: str
    goal: float
    measured: float | None
    at_most: bool = False
    unit: str = "x"
    where: str = ""  # The cell, if the figure is of one.

    @property
    def verdict(self) -> str:
        if self.measured is None:
            return "not measured"
        met = self.measured <= self.goal if self.at_most else self.measured >= self.goal
        return "met" if met else "**missed**"


def least(values: Iterable[float | None]) -> float | None:
    return min(filter(None, values), default=None)


def most(values: Iterable[float | None]) -> float | None:
    return max((value for value in values if value is not None), default=None)


def ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top and bottom else None


def worst_cell(results: Results, title: str, goal: float, cells: list[Cell]) -> Target:
    cell = results.worst(cells)
    return Target(
        f"{title}: worst cell", goal, results.lead(cell) if cell else None, where=str(cell)
    )


def core_lead(results: Results, cells: list[Cell], name: str = "speed") -> float | None:
    core = [cell for cell in cells if cell.model in CORE_MODELS]
    return mean(results.lead(cell, name, REFERENCE) for cell in core)


def encoding(results: Results) -> Iterator[Target]:
    for state in MAIN_STATES:
        lead = mean(map(results.lead, results.encoding(True, state)))
        yield Target(f"Byte-level over the fastest peer: {STATES[state].title.lower()}", 2, lead)
    cells = results.encoding(True, *MAIN_STATES)
    yield worst_cell(results, "Byte-level over the fastest peer", 1.25, cells)
    cells = results.encoding(False, *MAIN_STATES)
    yield Target("Other models over the fastest peer", 2, mean(map(results.lead, cells)))
    yield worst_cell(results, "Other models over the fastest peer", 1.25, cells)
    yield worst_cell(
        results, "Other split patterns over the fastest peer", 1, results.of("patterns")
    )
    worst = least(results.lead(cell, "speed", REFERENCE) for cell in results.of("patterns"))
    yield Target("Other split patterns over tokenizers 0.23: worst cell", 5, worst)
    yield worst_cell(results, "A list in Python over the fastest peer", 1, results.of("lists"))
    core = core_lead(results, results.of("encode", "bulk"))
    yield Target("Core models over tokenizers 0.23, in bulk from a new process", 60, core)
    for state, where, goal in ("prompt", "on 128 KiB", 1.6), ("bulk-2", "in bulk", 1.85):
        gains = (
            ratio(
                results.figure(cell, OURS, "speed"),
                results.figure(replace(cell, state=ON_ONE_THREAD[state]), OURS, "speed"),
            )
            for cell in results.of("encode", state)
        )
        yield Target(f"Two threads over one, {where}", goal, mean(gains))


def decoding(results: Results) -> Iterator[Target]:
    cells = results.of("decode")
    title = "Decode 2 MB, first call included"
    yield Target(f"{title}: core models over tokenizers 0.23", 30, core_lead(results, cells))
    by_model = (
        mean(results.lead(cell, "speed", REFERENCE) for cell in cells if cell.model == model)
        for model in results.byte_level
    )
    yield Target(f"{title}: worst byte-level model over tokenizers 0.23", 15, least(by_model))
    yield Target(f"{title}: over the fastest peer", 2, mean(map(results.lead, cells)))


def load_and_memory(results: Results) -> Iterator[Target]:
    cells = [cell for cell in results.of("load") if cell.format == "json"]
    leads = [results.lead(cell, "ms", REFERENCE) for cell in cells]
    yield Target("Load tokenizer.json and encode once, over tokenizers 0.23", 10, mean(leads))
    leads = [results.lead(cell, "ms") for cell in cells]
    yield Target("Load tokenizer.json and encode once, over the fastest peer", 2, mean(leads))
    for kind, how, goal in ("compiled", "read", 50.0), ("mapped", "mapped", 200.0):
        leads = [
            ratio(
                results.figure(Cell("load", model), REFERENCE, "ms"),
                results.figure(Cell("load", model, format=kind), OURS, "ms"),
            )
            for model in LARGE_MODELS
        ]
        title = f"Load a compiled file, {how}: worst large model over tokenizers 0.23"
        yield Target(title, goal, least(leads))
    for name, when, goal in ("loaded", "after load", 1 / 3), ("peak", "at peak", 1 / 2):
        share = ratio(1, least(results.lead(cell, name, REFERENCE) for cell in cells))
        yield Target(f"Memory {when}: largest share of tokenizers 0.23's", goal, share, True, "")
    held = most(results.figure(cell, OURS, "thread_mib") for cell in results.of("calls"))
    yield Target("Memory of one more thread: largest", 4, held, True, " MiB")


def format_shares(results: Results) -> Iterator[float | None]:
    """For each model, the speed of its slowest format over that of its fastest."""
    speeds: dict[str, dict[str, list[float | None]]] = {}
    for cell in results.of("formats"):
        if cell.text:
            formats = speeds.setdefault(cell.model, {})
            formats.setdefault(cell.format, []).append(results.figure(cell, OURS, "speed"))
    for formats in speeds.values():
        means = [mean(row) for row in formats.values()]
        yield ratio(least(means), most(means))


def other_formats(results: Results) -> Iterator[Target]:
    def worst(name: str, peer: str) -> float | None:
        return least(results.lead(cell, name, peer) for cell in results.of("formats"))

    share = least(format_shares(results))
    yield Target("A model's slowest format over its fastest: worst", 0.9, share)
    yield Target("Encode a .model: worst over sentencepiece", 10, worst("speed", "sentencepiece"))
    yield Target("Load a GGUF: worst over libllama", 5, worst("ms", "libllama"))
    yield Target("Encode a GGUF: worst over libllama", 20, worst("speed", "libllama"))


def engine_calls(results: Results) -> Iterator[Target]:
    cells = results.of("calls")

    def over_reference(name: str) -> float | None:
        return least(results.lead(cell, name, REFERENCE) for cell in cells)

    def between(top: str, bottom: str) -> float | None:
        return least(
            ratio(results.figure(cell, OURS, top), results.figure(cell, OURS, bottom))
            for cell in cells
        )

    yield Target("Offsets: worst over tokenizers 0.23", 15, over_reference("offsets"))
    yield Target("A streamed token: worst over its DecodeStream", 10, over_reference("stream_ns"))
    turn = between("reencode_us", "append_us")
    yield Target("Adding 200 B to 400 kB: worst over encoding it all", 20, turn)


def all_targets(results: Results) -> Iterator[Target]:
    ours = [row[OURS] for row in results.cells.values() if OURS in row]
    faults = sum(not ranks(figures) for figures in ours) if ours else None
    yield Target("Cells where tokload fails or differs from the reference", 0, faults, True, "")
    for group in encoding, decoding, load_and_memory, other_formats, engine_calls:
        yield from group(results)
