"""What is done with each command of a `sh` block: it is run, or there is a reason why not."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT

# The tokload command, alone or at the end of a pipe.
RUN = re.compile(r"((echo|zstd) [^|]*(\|[^\s|][^|]*)*\|\s+)?(build/bin/)?tokload ")

# Of these, `check_names` still checks all that they name in the project.
NOT_RUN = {
    r"tools/(try|test)\.sh|pytest|pip install .*\.[\"\[ ]?": "a step of CI runs it",
    r"cmake |tests/fuzz/run\.py": "a whole build, as the steps of CI make",
    r"c\+\+ .*-Ivendor": "tests/consumers/check.sh builds so",
    r"bench/|build/bin/bench_": "a benchmark, which needs models and minutes",
    r"(python )?tools/\S+\.py|bindings/python/tests/patch/": "it needs published models",
    r"pip |auditwheel ": "it changes the environment, or builds the package again",
    r"em\+\+ |vllm |python -m sglang": "CI does not have that program",
}


def split_commands(code: str) -> Iterator[str]:
    """A command goes on after a backslash or a pipe, and within quotes."""
    command = ""
    for line in code.replace("\\\n", "").splitlines(keepends=True):
        command += line
        try:
            words = shlex.split(command, comments=True)
        except ValueError:
            continue
        if words[-1:] != ["|"]:
            yield from [command.strip()] * bool(words)
            command = ""
    assert not command, f"this command has no end: {command}"


def check_command(command: str, folder: Path) -> None:
    if RUN.match(command):
        run(command, folder)
        return
    for part in command.split(" && "):
        bare = re.sub(r"^(\w+=\S* )+", "", part)
        assert any(re.match(start, bare) for start in NOT_RUN), (
            f"neither run nor excused in tests/docs/commands.py: {part}"
        )
        check_names(shlex.split(bare, comments=True))


def run(command: str, folder: Path) -> None:
    # A block often lists several ways to write one output.
    for name in re.findall(r" -o (fixed|train)\b", command):
        for earlier in folder.glob(f"{name}*"):
            shutil.rmtree(earlier) if earlier.is_dir() else earlier.unlink()
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env={**os.environ, "PATH": f"{folder}/build/bin{os.pathsep}{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"


def check_names(words: list[str]) -> None:
    """Each file, preset, CMake option and flag of a script that is named must exist."""
    presets = json.loads((ROOT / "CMakePresets.json").read_text())["configurePresets"]
    options = (ROOT / "CMakeLists.txt").read_text()
    for before, word in zip(["", *words], words, strict=False):
        word = word.removeprefix("tokload/")  # A clone, in a user's project.
        if re.match(r"(\.ci|adapters|bench|bindings|cmake|examples|tests|tools)/", word):
            assert (ROOT / word).exists(), f"there is no {word}"
            assert before or os.access(ROOT / word, os.X_OK), f"{word} is not executable"
        elif before == "--preset":
            assert word in [preset["name"] for preset in presets], f"there is no preset {word}"
        elif option := re.match(r"-D(TOKLOAD_\w+)=", word) if words[0] == "cmake" else None:
            assert f"({option[1]} " in options, f"there is no option {option[1]}"
        elif word.startswith("--") and words[0].endswith(".py"):
            assert f'"{word}"' in (ROOT / words[0]).read_text(), f"{words[0]} has no flag {word}"
