"""The manual and the stubs say what the module does. CI also runs stubtest, from mypy."""

import ast
import re
from pathlib import Path

import pytest

import tokload
from tokload import Tokenizer


def test_each_call_has_the_keywords_of_its_stub(tokenizer: Tokenizer, root: Path) -> None:
    stub = ast.parse(Path(tokload.__file__).with_name("_core.pyi").read_text("utf-8"))
    classes = {node.name: node for node in stub.body if isinstance(node, ast.ClassDef)}
    manual = (root / "docs/python.md").read_text("utf-8")

    def keys_of(name: str) -> set[str]:
        if name == "TypedDict":
            return set()
        own = {ast.unparse(n.target) for n in classes[name].body if isinstance(n, ast.AnnAssign)}
        return own | keys_of(ast.unparse(classes[name].bases[0]))

    calls = re.findall(r"def (\w+)\(.*Unpack\[(\w+)\]", ast.unparse(classes["Tokenizer"]))
    assert len(calls) > 10
    for name, options in calls:
        with pytest.raises(TypeError, match="the options are") as raised:
            getattr(tokenizer, name)(b"", no_such_option=1)
        accepted = set(str(raised.value).split("the options are ")[1].split(", ")) - {"pair"}
        assert accepted == keys_of(options), name
        assert not [keyword for keyword in accepted if f"`{keyword}" not in manual]


def test_every_public_name_exists() -> None:
    assert all(hasattr(tokload, name) for name in tokload.__all__)
