#!/usr/bin/env python3
"""Makes the benchmark's texts out of Debian 12 packages, which it downloads but does not install.

FOLDER/tune is for work on speed, and FOLDER/final for published figures. They share no text.
"""

import argparse
import gzip
import html
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from harness import corpus, install

MOST_BYTES = 8_000_000  # Of each text, in each folder.
BLOCK_BYTES = 32 * 1024  # The two folders take blocks in turn.
SHORTEST_UNIQUE = 60  # A line of this many characters is kept only once.
LONG_RUN = r"(.)\1{19}|\w{32}"
MARKUP = re.compile(r"<(head|script|header|footer|aside)\b.*?</\1>|<[^>]*>", re.DOTALL)
KERNEL_MANUAL = "linux-doc-6.1"
KERNEL_PROSE = "process|RCU|core-api|doc-guide|locking|mm"


@dataclass(frozen=True)
class Source:
    package: str
    files: str  # A pattern for their paths.
    paragraphs: str = ""  # What one must hold to be kept.


TEXTS = {
    "english": [
        Source("postgresql-doc-15", r"\.html$"),
        Source("dict-devil", r"\.dz$"),
        Source("dict-jargon", r"\.dz$"),
        Source("fortunes", r"games/fortunes/[a-z-]+$"),
        Source(KERNEL_MANUAL, f"_sources/({KERNEL_PROSE})/"),
    ],
    "code": [
        Source("libeigen3-dev", r"/Eigen/src/.*\.h$"),
        Source("linux-libc-dev", r"include/linux/.*\.h$"),
        Source("libjs-three", r"examples/jsm/(?!libs).*\.js$"),
        Source("python3-django", r"\.py$"),
    ],
    "minified": [
        Source("libjs-three", r"three\.min\.js$"),
        Source("libjs-katex", r"katex/katex\.js$"),
        Source("libjs-mathjax", r"mathjax/(extensions|jax)/(?!.*fonts/).*\.js$"),
        Source("libjs-openlayers", r"OpenLayers\.js$"),
        Source("ckeditor", r"/ckeditor\.js$|/dialogs/\w+\.js$"),
        Source("libjs-jquery-ui", r"jquery-ui\.min\.js$"),
    ],
    "russian-german": [
        Source("fortunes-ru", r"fortunes/ru/[\w.-]+(?<!\.dat)$"),
        Source("fortunes-de", r"fortunes/de/\w+$"),
        Source("libreoffice-help-ru", r"\.html$"),
        Source("libreoffice-help-de", r"\.html$"),
    ],
    "chinese-tables": [
        Source("debian-reference-zh-cn", r"\.txt\.gz$"),
        Source("debian-reference-zh-tw", r"\.txt\.gz$"),
        Source("libreoffice-help-zh-cn", r"\.html$", r"[\u4e00-\u9fff]"),
        Source(KERNEL_MANUAL, r"_sources/translations/zh_"),
    ],
    "long-runs": [
        Source(KERNEL_MANUAL, f"_sources/(?!{KERNEL_PROSE}|translations)", LONG_RUN),
        Source("perl-modules-5.36", r"\.(pm|pod)$", LONG_RUN),
        Source("ca-certificates", r"\.crt$"),
    ],
}


def unpacked(package: str, folder: Path) -> Path:
    target = folder / package
    if not target.exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(("apt-get", "download", "--quiet", package), cwd=folder, check=True)
        subprocess.run(("dpkg-deb", "-x", next(folder.glob(f"{package}_*")), target), check=True)
    return target


def plain_text(path: Path) -> str:
    data = path.read_bytes()
    text = (gzip.decompress(data) if path.suffix in (".gz", ".dz") else data).decode(
        errors="ignore"
    )
    if path.suffix != ".html":
        return text
    return re.sub(r"\s*\n\s*\n\s*", "\n\n", html.unescape(MARKUP.sub("", text)))


def lines(source: Source, folder: Path) -> Iterator[str]:
    for path in sorted(unpacked(source.package, folder).rglob("*")):
        if re.search(source.files, str(path)) and path.is_file() and not path.is_symlink():
            for paragraph in plain_text(path).split("\n\n"):
                if re.search(source.paragraphs, paragraph):
                    yield from (paragraph + "\n\n").splitlines(keepends=True)


def without_repeats(sources: list[Source], folder: Path) -> bytes:
    """Licences and boilerplate would flatter a cache. The rules of tables stay."""
    seen, kept = set(), []
    for source in sources:
        for line in lines(source, folder):
            if len(line) < SHORTEST_UNIQUE or line not in seen or not re.search(r"\w", line):
                seen.add(line)
                kept.append(line)
    return "".join(kept).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=install.HOME / "corpus")
    folder = parser.parse_args().folder
    for name, sources in TEXTS.items():
        blocks = list(corpus.cut(without_repeats(sources, folder / "packages"), BLOCK_BYTES, b"\n"))
        for part, share in ("tune", blocks[::2]), ("final", blocks[1::2]):
            path = folder / part / f"{name}.txt"
            path.parent.mkdir(exist_ok=True)
            size = path.write_bytes(corpus.head(b"".join(corpus.shuffled(share)), MOST_BYTES))
            print(f"{path}: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
