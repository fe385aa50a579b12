"""Results as Markdown tables."""

from collections.abc import Callable, Iterable, Sequence

from harness.results import Cell, Results, mean, ranks
from harness.roster import OURS, REFERENCE, ROSTER
from harness.states import LIST_STATES, MAIN_STATES, STATES
from harness.targets import all_targets


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Empty if there are no rows."""
    body = list(rows)
    lines = [heading, ["---"] * len(heading), *body] if body else []
    return "\n".join("| " + " | ".join(line) + " |" for line in lines)


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 3 else f"{value:.2f}"


def times(lead: float | None) -> str:
    """A loss is in bold."""
    return "-" if lead is None else f"{number(lead)}x" if lead >= 1 else f"**{number(lead)}x**"


def shown(results: Results, cell: Cell, engine: str, *names: str) -> str:
    figures = results.cells.get(cell, {}).get(engine)
    if figures is None:
        return "-"
    if "error" in figures:
        return "fails"
    text = " / ".join(number(figures.get(name)) for name in names)
    return text if ranks(figures) else f"({text}, differs)"


def versus(results: Results, cell: Cell, name: str) -> list[str]:
    """Our figure, the best exact peer with its figure, and our lead."""
    peer = results.best_peer(cell, name)
    theirs = f"{peer} {shown(results, cell, peer, name)}" if peer else "-"
    return [shown(results, cell, OURS, name), theirs, times(results.lead(cell, name))]


def engines_in(results: Results, cells: list[Cell]) -> list[str]:
    return [name for name in ROSTER if any(name in results.cells[cell] for cell in cells)]


def models_in(cells: list[Cell]) -> dict[str, list[Cell]]:
    return {cell.model: [other for other in cells if other.model == cell.model] for cell in cells}


def setup(results: Results) -> str:
    peers = (f"{name} ({version or 'not installed'})" for name, version in results.versions.items())
    rows = [[name.capitalize(), value] for name, value in results.about.items()]
    return table(["", ""], [*rows, ["Peers", ", ".join(peers)]])


def targets(results: Results) -> str:
    rows = (
        [
            target.name,
            f"{'at most ' if target.at_most else ''}{round(target.goal, 2):g}{target.unit}",
            f"{target.measured:.3g}{target.unit}{target.where and f' ({target.where})'}",
            target.verdict,
        ]
        for target in all_targets(results)
        if target.measured is not None
    )
    return table(["Target", "Goal", "Measured", ""], rows)


def worst(results: Results, cells: list[Cell], name: str = "speed") -> str:
    if not (cell := results.worst(cells, name)):
        return "-"
    return f"{times(results.lead(cell, name))} ({cell.model} {cell.text}".strip() + ")"


def headline(results: Results) -> str:
    """The one table that the README shows."""

    def row(title: str, cells: list[Cell], name: str = "speed") -> list[str]:
        over_peer = mean(results.lead(cell, name) for cell in cells)
        over_reference = mean(results.lead(cell, name, REFERENCE) for cell in cells)
        return [title, times(over_peer), worst(results, cells, name), times(over_reference)]

    rows = [
        row(f"{kind}: {STATES[state].title.lower()}", results.encoding(byte_level, state))
        for kind, byte_level in (("Byte-level models", True), ("Other models", False))
        for state in MAIN_STATES
    ]
    rows.append(row("Decoding 2 MB", results.of("decode")))
    loads = [cell for cell in results.of("load") if cell.format == "json"]
    rows.append(row("Loading tokenizer.json", loads, "ms"))
    heading = ["", "Over the fastest peer", "Worst cell", "Over `tokenizers` 0.23"]
    return table(heading, (row for row in rows if row[1] != "-"))


def leads_by(results: Results, label: Callable[[Cell], str]) -> str:
    """tokload's mean speed and lead in each state, for the cells that share a label."""

    def entry(cells: list[Cell]) -> str:
        speed = mean(results.figure(cell, OURS, "speed") for cell in cells)
        return f"{number(speed)}, {times(mean(map(results.lead, cells)))}" if speed else "-"

    columns = {STATES[state].title: results.of("encode", state) for state in MAIN_STATES}
    rows = (
        [name, *(entry([x for x in cells if label(x) == name]) for cells in columns.values())]
        for name in dict.fromkeys(map(label, results.of("encode")))
        if name
    )
    return table(["MB/s, lead", *columns], rows)


def every_cell(results: Results, suite: str) -> str:
    def differing(cell: Cell) -> str:
        return ", ".join(x for x, row in results.cells[cell].items() if not row.get("exact", True))

    rows = (
        [str(cell), *versus(results, cell, "speed"), differing(cell)]
        for cell in results.of(suite)
        if cell.text
    )
    return table(["Cell", "tokload MB/s", "Fastest exact peer", "Lead", "Differs"], rows)


def best_peers(results: Results, cells: list[Cell]) -> set[str]:
    return {REFERENCE, *(results.best_peer(cell, "speed") or "" for cell in cells)}


def by_engine(results: Results, cells: list[Cell], peers: Iterable[str]) -> str:
    """Each engine's mean speed on each model."""

    def entry(engine: str, group: list[Cell]) -> str:
        runs = [results.cells[cell][engine] for cell in group if engine in results.cells[cell]]
        exact = [figures["speed"] for figures in runs if ranks(figures)]
        if not exact:
            return "differs" if any("error" not in figures for figures in runs) else "-"
        part = f" ({len(exact)}/{len(runs)})" if len(exact) < len(runs) else ""
        return number(mean(exact)) + part

    groups = models_in(cells)
    rows = (
        [engine, *(entry(engine, group) for group in groups.values())]
        for engine in engines_in(results, cells)
        if engine == OURS or engine in peers
    )
    return table(["MB/s", *groups], rows)


def loading(results: Results, peers: Iterable[str], unit: str, *names: str) -> str:
    cells = results.of("load")
    models = list(models_in(cells))

    def row(label: str, engine: str, kind: str) -> list[str]:
        columns = (Cell("load", model, format=kind) for model in models)
        return [label, *(shown(results, x, engine, *names).replace("fails", "-") for x in columns)]

    kinds = {"mapped": ", compiled and mapped", "compiled": ", compiled", "json": ""}
    present = {cell.format for cell in cells}
    rows = [row(OURS + label, OURS, kind) for kind, label in kinds.items() if kind in present]
    rows += [row(x, x, "json") for x in engines_in(results, cells) if x in peers and x != OURS]
    return table([unit, *models], rows)


def best_loaders(results: Results, name: str) -> set[str]:
    return {REFERENCE, *(results.best_peer(cell, name) or "" for cell in results.of("load"))}


def speed_and_lead(results: Results, cell: Cell) -> str:
    peer = results.best_peer(cell, "speed")
    return f"{shown(results, cell, OURS, 'speed')}, {times(results.lead(cell))} {peer}"


def lists(results: Results) -> str:
    rows = (
        [
            f"{model}, {text}",
            *(speed_and_lead(results, Cell("lists", model, text, x)) for x in LIST_STATES),
        ]
        for model, text in dict.fromkeys((cell.model, cell.text) for cell in results.of("lists"))
    )
    return table(["MB/s, lead", *(STATES[state].title for state in LIST_STATES)], rows)


def patterns(results: Results) -> str:
    cells = results.of("patterns")
    texts = list(dict.fromkeys(cell.text for cell in cells))
    rows = (
        [model, *(speed_and_lead(results, Cell("patterns", model, text, "bulk")) for text in texts)]
        for model in models_in(cells)
    )
    return table(["MB/s, lead", *texts], rows)


def first_calls(results: Results) -> str:
    def entry(cell: Cell) -> str:
        ours = shown(results, cell, OURS, "first_us", "second_us")
        return f"{ours}; {shown(results, cell, REFERENCE, 'first_us')}"

    groups = models_in(results.of("first calls"))
    kinds = dict.fromkeys(cell.state for cell in results.of("first calls"))
    return table(["us", *kinds], ([model, *map(entry, cells)] for model, cells in groups.items()))


def formats(results: Results) -> str:
    cells = results.of("formats")
    texts = list(dict.fromkeys(cell.text for cell in cells))

    def entry(file: Cell, text: str) -> str:
        cell = Cell("formats", file.model, text, "bulk" if text else "", file.format)
        name = "speed" if text else "ms"
        peers = [peer for peer in results.cells.get(cell, {}) if peer != OURS]
        theirs = (f"{peer} {shown(results, cell, peer, name)}" for peer in peers)
        return "; ".join([shown(results, cell, OURS, name), *theirs])

    rows = (
        [cell.model, cell.format, *(entry(cell, text) for text in texts)]
        for cell in cells
        if not cell.text
    )
    return table(["Model", "Format", *(f"{x}, MB/s" if x else "Load, ms" for x in texts)], rows)


def calls(results: Results) -> str:
    columns = {
        "Offsets, MB/s": (OURS, "offsets"),
        "tokenizers, MB/s": (REFERENCE, "offsets"),
        "Streamed token, ns": (OURS, "stream_ns"),
        "tokenizers, ns": (REFERENCE, "stream_ns"),
        "Add a turn / encode all, us": (OURS, "append_us", "reencode_us"),
        "A thread holds, MiB": (OURS, "thread_mib"),
    }
    rows = (
        [str(cell), *(shown(results, cell, *column) for column in columns.values())]
        for cell in results.of("calls")
    )
    return table(["Cell", *columns], rows)


def failures(results: Results) -> str:
    models: dict[tuple[str, str], dict[str, None]] = {}
    for cell, row in results.cells.items():
        for engine, figures in row.items():
            if "error" in figures:
                reason = figures["error"].partition("\n")[0][:90].replace("|", "/")
                models.setdefault((engine, reason), {})[cell.model] = None
    rows = ([engine, ", ".join(x), f"`{why}`"] for (engine, why), x in sorted(models.items()))
    return table(["Engine", "Models", "Reason"], rows)


# The tables of the docs, by the names that mark their places there.
SUMMARIES: dict[str, Callable[[Results], str]] = {
    "setup": setup,
    "decode": lambda x: by_engine(x, x.of("decode"), best_peers(x, x.of("decode"))),
    "load": lambda x: loading(x, best_loaders(x, "ms"), "ms", "ms"),
    "memory": lambda x: loading(x, best_loaders(x, "loaded"), "MB", "loaded", "peak"),
    "patterns": patterns,
    "lists": lists,
    "formats": formats,
    "calls": calls,
    "first calls": first_calls,
    "models": lambda x: leads_by(x, lambda cell: cell.model),
    "texts": lambda x: leads_by(x, lambda cell: cell.text if cell.model in x.byte_level else ""),
    "headline": headline,
    "targets": targets,
}
DETAILS: dict[str, Callable[[Results], str]] = {
    "what did not run": failures,
    "every engine in bulk": lambda x: by_engine(x, x.of("encode", "bulk"), ROSTER),
    "every engine decoding": lambda x: by_engine(x, x.of("decode"), ROSTER),
    "every engine loading": lambda x: loading(x, ROSTER, "ms / MB / peak", "ms", "loaded", "peak"),
    "every cell of decode": lambda x: every_cell(x, "decode"),
    "every cell of patterns": lambda x: every_cell(x, "patterns"),
    "every cell of encode": lambda x: every_cell(x, "encode"),
}


def everything(results: Results) -> str:
    made = {name: make(results) for name, make in (DETAILS | SUMMARIES).items()}
    return "\n".join(f"## {name}\n\n{text}\n" for name, text in made.items() if text)
