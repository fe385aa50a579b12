"""Compiles or runs every fenced block of every page. docs/building.md says what a block may use."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from commands import check_command, run, split_commands
from pages import ROOT, Block, find_blocks, find_pages

# These need another toolchain or a runtime's headers, so the step of CI that has those checks them.
CHECKED_ELSEWHERE = {
    ("docs/adapters.md", "cpp"),
    ("docs/swift.md", "swift"),
    ("docs/java.md", "java"),
}

# What the fragments of a page are put into.
AROUND_FRAGMENTS = {
    "c": "#include <stdio.h>\n#include <tokload/tokload.h>\n"
    "void page(const tokload_tokenizer* tokenizer) {\n",
    "cpp": "#include <cstdio>\n#include <tokload/chat.hpp>\nusing namespace tokload;\n"
    "TokenId sample();\nvoid send(std::string_view);\n"
    "void page(const Tokenizer& tokenizer, std::string_view text, std::string_view bytes,"
    " ChatRequest request) {\n",
}
COMPILERS = {
    "c": ["cc", "-std=c99", "-x", "c"],
    "cpp": ["c++", "-std=c++17", "-x", "c++", "-DTOKLOAD_COMPILE_ONCE"],
}


def call(command: list[str], folder: Path, given: str = "") -> None:
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def compile_blocks(language: str, blocks: list[Block]) -> None:
    """A whole file is compiled alone. Each fragment is a scope within the one before it."""
    units, includes, scopes = [], [], []
    for block in blocks:
        code = f'#line {block.line} "{block.page}"\n{block.code}'
        if re.search(r"int main\(|#define ", code):
            units.append(code)
        else:
            includes += re.findall(r"(?m)^#include .*\n", code)
            scopes.append("{\n" + re.sub(r"(?m)^#include .*", "", code))
    if scopes:
        units.append(
            "".join([*includes, AROUND_FRAGMENTS[language], *scopes, "}" * len(scopes), "}"])
        )
    flags = ["-fsyntax-only", "-pedantic-errors", "-Werror", "-Iinclude", "-Iadapters", "-"]
    for unit in units:
        call([*COMPILERS[language], *flags], ROOT, unit + "\n")


def configure(block: Block, folder: Path) -> None:
    """As the end of a project that has a program `engine`, and tokload in a subfolder."""
    project = folder / f"project{block.line}"
    project.mkdir()
    (project / "tokload").symlink_to(ROOT)
    (project / "engine.cpp").touch()
    start = "cmake_minimum_required(VERSION 3.16)\nproject(engine CXX)\n"
    (project / "CMakeLists.txt").write_text(
        f"{start}add_executable(engine engine.cpp)\n{block.code}"
    )
    call(["cmake", "-B", "built", f"-DFETCHCONTENT_SOURCE_DIR_TOKLOAD={ROOT}"], project)


def check_page(blocks: list[Block], folder: Path) -> None:
    """Commands run before Python, which may read what they wrote."""
    kept: dict[str, list[Block]] = {"c": [], "cpp": [], "python": []}
    for block in blocks:
        if block.excuse or (block.page, block.language) in CHECKED_ELSEWHERE:
            continue
        if block.language in kept:
            kept[block.language].append(block)
        elif block.language == "sh":
            for command in split_commands(block.code):
                check_command(command, folder)
        elif block.language == "cmake":
            configure(block, folder)
        else:
            assert block.language == "text", f"{block}: nothing checks '{block.language}' blocks"
    for language in COMPILERS:
        compile_blocks(language, kept[language])
    program = ""
    for block in kept["python"]:  # With the page's own line numbers.
        program += "\n" * (block.line - 1 - program.count("\n")) + block.code
    if program:
        call([sys.executable, "-"], folder, program)


@pytest.fixture(scope="session")
def samples(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A folder in which the names that the pages use exist. A path comes before a Hub id."""
    folder = tmp_path_factory.mktemp("samples")
    command = folder / "build/bin/tokload"
    command.parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m tokload "$@"\n')
    command.chmod(0o755)

    for name in ["SOURCE", "Qwen3-8B", "Qwen/Qwen3-8B", "openai-community/gpt2"]:
        shutil.copytree(ROOT / "examples/tokenizer", folder / name)
    # The pages decode ids of GPT-2, which are padding here.
    (folder / "SOURCE/config.json").write_text('{"vocab_size": 50257}')
    run("tokload convert Qwen3-8B --to gguf --allow-lossy -o model.gguf", folder)
    # One that has no tokenizer.json yet.
    shutil.copytree(folder / "Qwen3-8B", folder / "FOLDER")
    whole = json.loads((folder / "FOLDER/tokenizer.json").read_bytes())
    (folder / "FOLDER/tokenizer.json").unlink()
    merges = "".join(f"{left} {right}\n" for left, right in whole["model"]["merges"])
    (folder / "FOLDER/merges.txt").write_text(merges, "utf-8")
    (folder / "FOLDER/vocab.json").write_text(json.dumps(whole["model"]["vocab"]))
    (folder / "FOLDER/config.json").write_text('{"model_type": "gpt2"}')

    for name in ["text.txt", "a.txt", "b.txt"]:
        (folder / name).write_text("High water is at six.\n")
    for name in ["data.jsonl", "part-1.jsonl"]:
        (folder / name).write_text(2 * (json.dumps({"text": "One", "content": "Two"}) + "\n"))
    run("zstd data.jsonl -o part.jsonl.zst", folder)
    return folder


@pytest.fixture
def folder(samples: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    return shutil.copytree(samples, tmp_path / "samples")


@pytest.mark.parametrize("page", find_pages())
def test_blocks(page: str, folder: Path) -> None:
    check_page(find_blocks(page, (ROOT / page).read_text("utf-8")), folder)


@pytest.mark.parametrize("page", find_pages())
def test_links(page: str) -> None:
    def prose(path: Path) -> str:
        return re.sub(r"(?s)```.*?```", "", path.read_text("utf-8"))

    for target in re.findall(r"\]\(([^):]+)\)", re.sub("`[^`]*`", "", prose(ROOT / page))):
        name, _, anchor = target.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        assert path.exists(), f"there is no {target}"
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(path).lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


@pytest.mark.parametrize(
    ("language", "code", "message"),
    [
        ("cpp", "tokenizer.no_such_call();", "page.md:2"),
        ("c", "tokload_no_such_call();", "page.md:2"),
        ("python", "assert 1 == 2", "line 2"),
        ("cmake", "target_link_libraries(engine tokload::nothing)", "tokload::nothing"),
        ("sh", "echo a |\n  tokload encode SOURCE --no-such-flag", "no-such-flag"),
        ("sh", "make", "neither run nor excused"),
        ("sh", "cmake -B build && cmake --preset nothing", "no preset"),
        ("sh", "cmake -P cmake/nothing.cmake", "there is no cmake/nothing"),
        ("sh", "bench/run.py --nothing", "no flag"),
        ("swift", "let a = 1", "nothing checks"),
        ("", "anything", "nothing checks"),
    ],
)
def test_a_faulty_block_fails(language: str, code: str, message: str, folder: Path) -> None:
    with pytest.raises(AssertionError, match=message):
        check_page(find_blocks("page.md", f"```{language}\n{code}\n```\n"), folder)
