#!/usr/bin/env python3
"""Measures tokload beside its peers, and prints the tables. Needs Linux and Python 3.11.

It first installs the peers into its own environments, builds tokload and records the references'
answers. All three are kept, so a second run starts at once.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

from harness import install, models, tables
from harness.client import Worker
from harness.results import Results
from harness.roster import MODEL_REFERENCE, OURS, REFERENCE, TIMED
from harness.states import MAIN_STATES
from harness.store import Store
from harness.suites import Suites

# Each suite's models and texts, unless others are given.
SUITES = {
    "survey": (models.BYTE_LEVEL_MODELS, models.FEW_TEXTS),
    "encode": (models.MODELS, models.TEXTS),
    "decode": (models.MODELS, models.FEW_TEXTS),
    "lists": (("qwen3", "llama3", "bert-uncased"), ("english", "russian-german")),
    "load": (models.LOAD_MODELS, ()),
    "patterns": (models.PATTERN_MODELS, models.FEW_TEXTS),
    "formats": (models.FORMAT_MODELS, ("english", "chinese")),
    "calls": (models.CALL_MODELS, ("english",)),
}

# The widest first, each by the newest flag in /proc/cpuinfo that tokload needs to use it.
WIDEST_VECTORS = {"avx512_vbmi2": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument

    def add_path(flag: str, default: Path | str | None, about: str) -> None:
        add(flag, type=lambda text: Path(text).absolute(), default=default, help=about)

    add("--models", nargs="+", help="tokenizer.json files, their folders, or names in the data")
    add("--texts", nargs="+", help="UTF-8 files, or names in the corpus or the data")
    add("--engines", nargs="+", choices=TIMED, default=TIMED)
    add("--states", nargs="+", choices=[*MAIN_STATES, "prompt-1", "lines"], default=MAIN_STATES)
    add("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    add("--rounds", type=int, default=2, help="runs of tokload and the leading peer in each cell")
    add("--final", action="store_true", help="time the texts that are kept for published figures")
    add("--thorough", action="store_true", help="run every peer in every cell, loaded anew")
    add("--prepare", action="store_true", help="install, build and record, but time nothing")
    add("--no-build", action="store_true", help="use what is in the build folder")
    add_path("--beside", None, "earlier results, which fill in what this run does not measure")
    add_path("--output", None, "where the raw results go (default: BUILD/results.json)")
    add_path("--data", os.environ.get("TOKLOAD_TEST_DATA", "."), "holds models/ and text/")
    add_path("--corpus", install.HOME / "corpus", "the folder that texts.py filled")
    add_path("--build", install.ROOT / "build" / "bench", "the CMake build folder")
    add_path("--home", install.HOME, "holds the peers and the references' answers")
    add_path("--llama-prefix", None, "an installed llama.cpp (default: get one with micromamba)")
    return parser.parse_args()


def describe_run(final: bool, build: Path) -> dict[str, str]:
    def first_line(*command: str | Path) -> str:
        return subprocess.run(command, capture_output=True, text=True).stdout.partition("\n")[0]

    def field(pattern: str, path: Path) -> str:
        return next(iter(re.findall(pattern, path.read_text())), "unknown")

    compiler = field(r"CMAKE_CXX_COMPILER:\w+=(.*)", build / "CMakeCache.txt")
    processor = field(r"model name\s*: (.*)", Path("/proc/cpuinfo"))
    # A virtual machine may give one name to processors of several generations.
    flags = field(r"(?:flags|Features)\s*: (.*)", Path("/proc/cpuinfo")).split()
    vectors = next((name for flag, name in WIDEST_VECTORS.items() if flag in flags), "baseline")
    return {
        "processor": f"{processor} ({platform.machine()}, {vectors}, {os.cpu_count()} cores)",
        "compiler": first_line(compiler, "--version"),
        "python": platform.python_version(),
        "text": "final" if final else "tuning",
        "commit": first_line("git", "-C", install.ROOT, "describe", "--always", "--dirty"),
    }


def start(options: argparse.Namespace) -> Suites:
    llama_prefix = options.llama_prefix or options.home / "llama"
    chosen = [name for name in TIMED if name in options.engines]
    needed = dict.fromkeys([*chosen, REFERENCE, MODEL_REFERENCE])
    versions = {name: install.install(name, options.home, llama_prefix) for name in needed}
    if not options.no_build:
        install.build(options.build, options.home, "calls" in options.suites)
    libraries = {
        "PYTHONPATH": str(options.build / "python"),
        "BENCH_LIBLLAMA": str(llama_prefix / "lib" / "libllama.so"),
    }
    workers = {name: Worker(name, options.home, libraries) for name in needed}
    suites = Suites(
        {name: workers[name] for name in chosen if name == OURS or versions[name]},
        {"json": workers[REFERENCE], "sentencepiece": workers[MODEL_REFERENCE]},
        Store(options.home / "store"),
        options.build,
        options.states,
        options.rounds,
        options.thorough,
    )
    suites.results.about = describe_run(options.final, options.build)
    suites.results.versions = {name: versions[name] for name in chosen if name != OURS}
    return suites


def main() -> None:
    options = parse_arguments()
    folders = [options.corpus / ("final" if options.final else "tune"), options.data / "text"]
    plan = [
        (
            suite,
            models.find_model(name, options.data, options.home / "models"),
            [models.find_text(text, folders) for text in options.texts or SUITES[suite][1]],
        )
        for suite in SUITES
        if suite in options.suites
        for name in options.models or SUITES[suite][0]
    ]
    # The suites of one model run together, to share a load of each peer.
    order = [model.name for _, model, _ in plan]
    plan.sort(key=lambda step: order.index(step[1].name))
    results = Results.read(options.beside) if options.beside else Results()
    if options.beside and (results.about["text"] == "final") != options.final:
        raise SystemExit(f"{options.beside} was measured on other text; see --final")
    suites = start(options)
    for suite, model, texts in plan:
        suites.record(suite, model, texts)
    if options.prepare:
        return

    output = options.output or options.build / "results.json"
    for suite, model, texts in plan:
        started = time.monotonic()
        getattr(suites, suite)(model, texts)
        print(f"{suite} {model.name}: {time.monotonic() - started:.1f} s", file=sys.stderr)
        results.update(suites.results)
        results.write(output)
    print(f"{tables.everything(results)}\nRaw results: {output}")


if __name__ == "__main__":
    main()
