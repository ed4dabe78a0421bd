"""Each part of the core imports only the parts before it, and no modules import in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import certigym
from tests.conftest import PUZZLE_NAMES

CORE = Path(certigym.__file__).parent
LAYERS = "text errors answers puzzle tasks trainers environment analysis cli testing".split()
MODULES = {
    ".".join(file.relative_to(CORE.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in CORE.rglob("*.py")
}


def imports(module):
    """Every import, lazy and type-only ones included."""
    for node in ast.walk(ast.parse(MODULES[module].read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                yield submodule if submodule in MODULES else node.module


def layer(module):
    return LAYERS.index(module.split(".")[1]) if "." in module else len(LAYERS)


def test_each_part_imports_only_those_before_it():
    upward = [
        (module, imported)
        for module in MODULES
        for imported in imports(module)
        if imported in MODULES and layer(imported) > layer(module)
    ]
    assert upward == []


def test_no_modules_import_in_a_circle():
    graph = {module: set(imports(module)) & MODULES.keys() for module in MODULES}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_core_imports_no_environment():
    environments = {name.replace("-", "_") for name in [*PUZZLE_NAMES, "certigym-mix"]}
    imported = {name.split(".")[0] for module in MODULES for name in imports(module)}
    assert imported.isdisjoint(environments)
