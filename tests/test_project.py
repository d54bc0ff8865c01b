"""Packaging and layout."""

import ast
import re
import tomllib

import yaml

from motoreeg.files import ROOT

CONDA_NAMES = {"matplotlib-base": "matplotlib", "mne-base": "mne", "pytorch-cpu": "torch"}
LAYERS = ["signal", "data", "models", "training", "analysis", "plots", "course"]


def test_conda_and_pip_ask_for_the_same_packages():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    listed = {re.sub(r"^[\w-]+", lambda name: CONDA_NAMES.get(name[0], name[0]), line) for line in conda}
    python = (ROOT / ".python-version").read_text().strip()
    assert listed == {f"python={python}", "pip", *project["dependencies"]}


def test_a_package_imports_only_from_those_before_it():
    for level, layer in enumerate(LAYERS):
        for path in (ROOT / "lib/motoreeg" / layer).glob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            outward = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.level == 2]
            used = {(node.module or alias.name).split(".")[0] for node in outward for alias in node.names}
            assert not used & set(LAYERS[level + 1 :]), path
