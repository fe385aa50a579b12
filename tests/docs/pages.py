"""Finds every Markdown page of the project, and the fenced blocks in each."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCE = re.compile(
    r"^(?: *<!-- unchecked: (?P<excuse>.+) -->\n+)?"
    r"(?P<indent> *)(?P<fence>```+|~~~+)(?P<language>.*)\n"
    r"(?P<code>(?:.*\n)*?) *(?P=fence)$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    page: str
    line: int  # That of the first line of code.
    language: str
    code: str
    excuse: str | None  # From a comment `<!-- unchecked: REASON -->` before the block.

    def __str__(self) -> str:
        return f"{self.page}:{self.line}"


def find_pages() -> list[str]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.md"]
    return subprocess.check_output([*listing, ":!tests"], cwd=ROOT, text=True).splitlines()


def find_blocks(page: str, text: str) -> list[Block]:
    assert not re.search("^[ >]*(```|~~~)", FENCE.sub("", text), re.M), f"{page} has a stray fence"
    return [
        Block(
            page,
            text.count("\n", 0, found.start("code")) + 1,
            found["language"].strip(),
            re.sub(f"(?m)^{found['indent']}", "", found["code"]),
            found["excuse"],
        )
        for found in FENCE.finditer(text)
    ]
