"""Freezes fixtures as compiled files, each with the reference's answers beside it. Files that exist
are left alone: they are there to show that later releases still open them.

Most get tables of a layout that no release has, which keeps them small. That edit follows
docs/compiled-format.md alone, so the tests also show that the page is right.

It also records a hash of each table that the `tokload` on the path builds from those files, under
the number of its layout. A record that exists is left alone too, so that tables cannot change
without a new number."""

import io
import json
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from training import ROOT, save_rows

FIXTURES = ROOT / "tests" / "fixtures"
CASES = ["seed-gguf-llama-scores-no-merges", "spm-unigram-own-normalizer", "tekken-offset-and-cut"]
WITH_TABLES = ["bert", "word-level"]
# Between them, these use the fields that version 2 added.
FAMILIES = ["Bert", "Marian", "M2M100", "Phobert", "Wav2Vec2CTC", "Vits", "Whisper", "Herbert"]
KEPT = ["text", "add_special", "ids", "decoded"]
FOREIGN_LAYOUT = 0xFFFFFFFF
TABLE_PREFIXES = [b"forms.", b"merges.", b"symbols.", b"vocabulary."]


def checksum(data: bytes) -> int:
    lanes = [1] * 64
    for at, (word,) in enumerate(struct.iter_unpack("<I", data)):
        product = (lanes[at % 64] ^ word) * 0x9E3779B1 % 2**32
        lanes[at % 64] = product ^ product >> 15
    total = len(data)
    for lane in lanes:
        total = (total ^ lane) * 0x9E3779B97F4A7C15 % 2**64
        total ^= total >> 32
    return total


def fnv1a(data: bytes) -> str:
    value = 0xCBF29CE484222325
    for byte in data:
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return f"{value:016x}"


def start_of_tables(file: bytes) -> int:
    # The count of tables and the length of the first one's name come before that name.
    return min(file.find(prefix) for prefix in TABLE_PREFIXES if prefix in file) - 8


def hashes_of_tables(file: bytes) -> dict[str, str]:
    stream = io.BytesIO(file)
    stream.seek(start_of_tables(file))

    def number() -> int:
        return int.from_bytes(stream.read(4), "little")

    hashes = {}
    for _ in range(number()):
        name, size = stream.read(number()).decode(), number()
        stream.read(-stream.tell() % 64)
        hashes[name] = fnv1a(stream.read(size))
    return hashes


def with_foreign_tables(file: bytes) -> bytes:
    body = bytearray(file[: start_of_tables(file)])
    body += b"The tables of another release, in a form of its own."
    body += bytes(256 + -len(body) % 256)
    struct.pack_into("<IQ", body, 12, FOREIGN_LAYOUT, len(body) + 8)
    return bytes(body) + struct.pack("<Q", checksum(bytes(body)))


def freeze(source: Path, rows: list[dict[str, object]]) -> None:
    file = FIXTURES / "compiled" / f"v1-{source.name}.tokload"
    if file.exists():
        return
    subprocess.run(["tokload", "convert", source, "--to", "compiled", "-o", file], check=True)
    if source.name not in WITH_TABLES:
        file.write_bytes(with_foreign_tables(file.read_bytes()))
    answers = [{key: row[key] for key in KEPT if key in row} for row in rows[:12]]
    save_rows(answers, file.with_suffix(".json"))


def freeze_family(name: str) -> None:
    file = FIXTURES / "compiled" / "families" / f"v2-{name.lower()}.tokload"
    if file.exists():
        return
    rows = json.loads((FIXTURES / "families" / "answers.json").read_bytes())
    row = next(row for row in rows if row["config"]["tokenizer_class"] == f"{name}Tokenizer")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tokenizer_config.json").write_text(json.dumps(row["config"]))
        for target, source in row["files"].items():
            shutil.copy(FIXTURES / "families" / source, Path(folder, target))
        subprocess.run(["tokload", "convert", folder, "--to", "compiled", "-o", file], check=True)
    file.write_bytes(with_foreign_tables(file.read_bytes()))
    save_rows(row["answers"], file.with_suffix(".json"))


def record_layout() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for frozen in sorted((FIXTURES / "compiled").glob("*.tokload")):
            fresh = Path(folder) / frozen.name
            subprocess.run(
                ["tokload", "convert", frozen, "--to", "compiled", "-o", fresh], check=True
            )
            file = fresh.read_bytes()
            rows.append({"file": frozen.name, "tables": hashes_of_tables(file)})
    record = FIXTURES / "table_layouts" / f"{struct.unpack_from('<I', file, 12)[0]}.json"
    if not record.exists():
        record.parent.mkdir(exist_ok=True)
        save_rows(rows, record)


def main() -> None:
    for folder in sorted((FIXTURES / "pipelines").iterdir()):
        freeze(folder, json.loads((folder / "texts.json").read_bytes()))
    for folder in (FIXTURES / "cases" / name for name in CASES):
        freeze(folder, json.loads((folder / "case.json").read_bytes())["encode"])
    for name in FAMILIES:
        freeze_family(name)
    record_layout()


if __name__ == "__main__":
    main()
