"""check.py PROGRAM FIXTURES: a build of gguf_compiled gives the reference's ids, or refuses."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PROGRAM, FIXTURES = sys.argv[1], Path(sys.argv[2])
REFUSAL = "TOKLOAD_FORMATS leaves out"


def run(source: Path, text: str = "", pattern: str = "") -> tuple[list[str], str]:
    command = [PROGRAM, str(source), pattern]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    return done.stdout.decode().splitlines(), done.stderr.decode()


def check_ids(source: Path, rows: list[dict[str, Any]], pattern: str = "") -> None:
    for row in rows:
        lines, error = run(source, row["text"], pattern)
        assert not error, error
        ids = lines[0 if row.get("add_special", True) else 1].split()
        assert list(map(int, ids)) == row["ids"], (source, row["text"])


def check_case(folder: Path, copy: Path) -> bool:
    """Returns whether it was refused for a format that is left out."""
    case = json.loads((folder / "case.json").read_text())
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("case.json"))
    source, pattern = copy / case["load"], case.get("options", [""])[-1]
    error = run(source, pattern=pattern)[1]
    if error and any(path.suffix != ".gguf" for path in copy.iterdir()):
        return REFUSAL in error
    assert bool(error) == ("error" in case), (folder.name, error)
    if not error:
        check_ids(source, case["encode"], pattern)
    return False


with tempfile.TemporaryDirectory() as work:
    cases = sorted((FIXTURES / "cases").iterdir())
    refused = {case.name for case in cases if check_case(case, Path(work, case.name))}
    assert "seed-gguf-gpt2-no-merges-with-sidecar" in refused, refused
    assert "vocab-txt-residues" in refused, refused
    assert "no-vocabulary-file" in refused, refused

    # A config would be asked for the pattern that this file lacks, and might name another.
    folder = Path(work, "gguf-missing-pre-tokenizer")
    (folder / "config.json").write_text('{"model_type": "qwen2"}')
    error = run(folder / "model.gguf")[1]
    assert "config.json" in error, error
    assert REFUSAL in error, error

    # A whole build takes ByT5's tokenizer from the config, and never looks in the subfolder.
    byt5 = Path(work, "byt5")
    shutil.copytree(FIXTURES / "cases/gguf-infill-stops", byt5 / "Q4_K_M")
    assert not run(byt5)[1]
    (byt5 / "tokenizer_config.json").write_text('{"tokenizer_class": "ByT5Tokenizer"}')
    assert REFUSAL in run(byt5)[1]

error = run(FIXTURES / "cases/gguf-infill-stops", pattern="--check")[1]
assert "TOKLOAD_FORMATS is not all" in error, error

compiled = sorted((FIXTURES / "compiled").glob("*.tokload"))
assert compiled
for file in compiled:
    check_ids(file, json.loads(file.with_suffix(".json").read_text()))
