"""Sources, their facts and their faults."""

import json
import os
import pickle
import shutil
import sys
import types
from pathlib import Path
from typing import Any

import pytest

import tokload
from tokload import Tokenizer

CASES = sorted(Path(__file__).resolve().parents[3].glob("tests/fixtures/cases/*"))
HELLO = [800, 524, 11, 507, 0]  # "Hello, world!", from tests/fixtures/bindings.json.


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_recorded_case(case: Path, tmp_path: Path) -> None:
    """Every format gives the reference's answers, also from a pickle once its files are gone."""
    folder = shutil.copytree(case, tmp_path / "model", ignore=shutil.ignore_patterns("case.json"))
    about = json.loads((case / "case.json").read_bytes())
    pattern = about["options"][1] if "options" in about else None
    if "error" in about:
        with pytest.raises(tokload.Error) as raised:
            Tokenizer.load(folder / about["load"], pattern=pattern)
        assert all(word.lower() in str(raised.value).lower() for word in about["error"])
        return

    loaded = Tokenizer.load(folder / about["load"], pattern=pattern)
    shutil.rmtree(folder)
    for tokenizer in (loaded, pickle.loads(pickle.dumps(loaded))):
        for row in about["encode"]:
            ids = tokenizer.encode(row["text"], add_special=row.get("add_special", True))
            assert ids == row["ids"]
            assert "decoded" not in row or tokenizer.decode(ids) == row["decoded"]
    for name, fact in about.get("info", {}).items():
        assert getattr(loaded.info, name) == (tuple(fact) if isinstance(fact, list) else fact)


def test_kinds_of_source(example: Path, tmp_path: Path) -> None:
    file = (example / "tokenizer.json").read_bytes()
    files = {path.name: path.read_bytes() for path in example.iterdir()}
    for source in (example, str(example), file, bytearray(file), memoryview(file), files):
        assert Tokenizer.load(source).encode("Hello, world!") == HELLO
    assert tokload.inspect(files).pad_id == 802 and tokload.inspect(file).pad_id is None


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file name that is not UTF-8")
def test_any_file_name(example: Path, tmp_path: Path) -> None:
    path = shutil.copy(example / "tokenizer.json", tmp_path / os.fsdecode(b"\xff.json"))
    assert tokload.inspect(path).files == (str(path),)


def test_options(fixtures: Path) -> None:
    ranks = fixtures / "cases/tiktoken-pattern-unknown/tokenizer.model"
    special = {"<|a|>": 5000, "<|b|>": None}
    tokenizer = Tokenizer.load(
        ranks, pattern="gpt-2", special_tokens=special, model_vocab_size=6000
    )
    assert tokenizer.encode("<|a|><|b|>") == [5000, 5001]
    assert tokenizer.info.model_vocab_size == 6000
    assert ("<|a|>", 5000, True) in [added[:3] for added in tokenizer.info.added_tokens]
    assert "model_vocab_size=6000" in repr(tokenizer.info)


def test_check(fixtures: Path, example: Path) -> None:
    assert not [finding for finding in tokload.check(example) if finding.severity == "problem"]
    path = fixtures / "cases/seed-gguf-gpt2-no-merges-alone/model.gguf"
    findings = {finding.id: finding for finding in tokload.check(path)}
    assert findings["merges-missing"].severity == "problem"
    assert findings["merges-missing"].file == str(path)


class Hub:
    """Stands for huggingface_hub, with an empty cache."""

    def __init__(self, snapshot: Path) -> None:
        self.snapshot = snapshot
        self.requests: list[tuple[str, str, list[str]]] = []
        self.is_down = False

    def snapshot_download(self, model: str, *, revision: str, allow_patterns: list[str]) -> str:
        self.requests.append((model, revision, allow_patterns))
        if self.is_down:
            raise ConnectionError("the Hub is down")
        return str(self.snapshot)


@pytest.fixture
def hub(example: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Hub:
    hub = Hub(example)
    module: Any = types.SimpleNamespace(snapshot_download=hub.snapshot_download)
    monkeypatch.setitem(sys.modules, "huggingface_hub", module)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return hub


def test_download(hub: Hub, example: Path) -> None:
    assert Tokenizer.load("owner/name@v1").encode("Hello, world!") == HELLO
    model, revision, patterns = hub.requests.pop()
    assert (model, revision) == ("owner/name", "v1")
    assert "*.json" in patterns and not {"*", "*.gguf", "*.safetensors"} & set(patterns)

    hub.snapshot = example.parent
    assert Tokenizer.load("owner/name/tokenizer").encode("Hello, world!") == HELLO
    assert all(pattern.startswith("tokenizer/") for pattern in hub.requests.pop()[2])


def test_a_model_that_has_only_weights(hub: Hub) -> None:
    hub.snapshot = Path("models--owner--name/snapshots/abc")
    hub.snapshot.mkdir(parents=True)
    Path("models--owner--name/trees").mkdir()
    Path("models--owner--name/trees/abc.json").write_text('{"files": {"q4.gguf": {}}}')
    with pytest.raises(tokload.FileError, match="hf download owner/name q4.gguf"):
        Tokenizer.load("owner/name@abc")


def test_paths_are_not_sent_to_the_hub(hub: Hub) -> None:
    Path("models").mkdir()
    for source in ("./owner/name", "models/typo", "model.gguf", "llama:1b", Path("owner/name")):
        with pytest.raises(FileNotFoundError):
            Tokenizer.load(source)
    with pytest.raises(FileNotFoundError, match="hf download owner/name"):
        Tokenizer.load("owner/name", download=False)
    assert hub.requests == []


def test_the_cache_serves_without_the_hub(
    hub: Hub, example: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    hub.is_down = True
    with pytest.raises(FileNotFoundError, match="the Hub is down"):
        Tokenizer.load("owner/name")
    shutil.copytree(example, "models--owner--name/snapshots/abc")
    assert Tokenizer.load("owner/name@abc").encode("Hello, world!") == HELLO
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)  # As if it were not installed.
    assert Tokenizer.load("owner/name@abc").encode("Hello, world!") == HELLO
