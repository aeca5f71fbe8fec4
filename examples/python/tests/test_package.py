import ast
import importlib.metadata
import re
import runpy
from pathlib import Path

from conftest import run

import bpnn

ROOT = Path(__file__).parents[3]


def test_version_is_the_librarys():
    assert bpnn.__version__ == importlib.metadata.version("bpnn")
    assert bpnn.__version__ in run("fit_table", "--version")


def declared(body):
    names = {getattr(node, "name", None) for node in body}
    names |= {node.target.id for node in body if isinstance(node, ast.AnnAssign)}
    names |= {node.targets[0].id for node in body if isinstance(node, ast.Assign)}
    return public(names - {None})


def public(names):
    return {name for name in names if not name.startswith("_")}


def test_stub_has_the_names_of_the_module():
    folder = Path(bpnn.__file__).parent
    assert (folder / "py.typed").exists()
    stub = ast.parse((folder / "_core.pyi").read_text()).body
    assert declared(stub) == public(vars(bpnn._core))
    for node in stub:
        if isinstance(node, ast.ClassDef):
            assert declared(node.body) == public(vars(getattr(bpnn._core, node.name)))


def test_manual_runs(capsys):
    Path("examples").symlink_to(ROOT / "examples")
    blocks = re.findall("```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    Path("manual.py").write_text("".join(blocks))
    runpy.run_path("manual.py")
    assert "held-out RMSE" in capsys.readouterr().out
