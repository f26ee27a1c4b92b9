import ast
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize(
    ("package", "allowed"),
    [("nplayers", {"tensorboardX"}), ("word2vec", {"word2vec", "requests"})],
)
def test_imports_run_one_way(root, package, allowed):
    allowed = allowed | {"nplayers", "numpy", "matplotlib"} | sys.stdlib_module_names - {"pickle"}
    for path in (root / package).rglob("*.py"):
        for name in imports(path):
            assert name.partition(".")[0] in allowed, path
            assert not name.startswith("word2vec.cli") or {"cli", "__main__.py"} & set(path.parts)


def test_slow_imports_wait_until_they_are_needed():
    program = "import sys, word2vec.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "word2vec.cli" in loaded and {"matplotlib", "requests", "tensorboardX"}.isdisjoint(
        loaded
    )


def test_no_module_and_no_folder_is_in_an_import_circle(root):
    def folder(module):
        return ".".join(module.split(".")[:2])

    needs = {}
    for path in [*root.glob("nplayers/**/*.py"), *root.glob("word2vec/**/*.py")]:
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        needs[module] = set(imports(path)) - {module}
    folders = {}
    for module, others in needs.items():
        if module.startswith("word2vec."):
            folders.setdefault(folder(module), set()).update(map(folder, others))
    folders = {name: others - {name} for name, others in folders.items()}
    for graph in (needs, folders):
        order = list(TopologicalSorter(graph).static_order())  # a circle raises CycleError
        assert order.index("nplayers") < order.index("word2vec.batches")
