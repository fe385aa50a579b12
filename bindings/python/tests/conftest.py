"""The tests run on the installed package. Expected values are those of `tokenizers`, or those that
tools/record/ wrote down from the other references."""

from pathlib import Path

import pytest

from tokload import Tokenizer


@pytest.fixture(scope="session")
def root() -> Path:
    return Path(__file__).resolve().parents[3]


@pytest.fixture(scope="session")
def fixtures(root: Path) -> Path:
    return root / "tests/fixtures"


@pytest.fixture(scope="session")
def example(root: Path) -> Path:
    return root / "examples/tokenizer"


@pytest.fixture(scope="session")
def tokenizer(example: Path) -> Tokenizer:
    return Tokenizer.load(example)
