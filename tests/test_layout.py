"""The rules of docs/development.md."""

import ast
import re
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "jitguard"
TESTS = Path(__file__).parent


def parsed(folder):
    return {path: ast.parse(path.read_bytes()) for path in folder.rglob("*.py")}


def nodes(tree, *kinds):
    return [node for node in ast.walk(tree) if isinstance(node, kinds)]


def imported_in(tree):
    for node in nodes(tree, ast.Import, ast.ImportFrom):
        module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from (module + alias.name for alias in node.names)


@pytest.fixture(scope="module")
def modules():
    return parsed(PACKAGE)


@pytest.fixture(scope="module")
def imports(modules):
    """By package or top-level module, every module that it imports, lazily too."""
    found = defaultdict(set)
    for path, tree in modules.items():
        found[path.relative_to(PACKAGE).parts[0].removesuffix(".py")].update(imported_in(tree))
    return found


def test_no_package_imports_one_that_the_docs_list_later(imports):
    page = (TESTS.parent / "docs" / "development.md").read_text(encoding="utf-8")
    rows = page.partition("| Package | Job |")[2].partition("\n\n")[0].splitlines()[1:]
    order = [name for row in rows for name in re.findall(r"`(\w+)", row.split("|")[1])]
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(order)
    for number, part in enumerate(order):
        used = {name.split(".")[1] for name in imports[part] if name.startswith("jitguard.")}
        assert used.isdisjoint(order[number + 1 :]), part


def test_only_known_modules_start_processes(modules):
    starters = {path.name for path, tree in modules.items() if "subprocess" in imported_in(tree)}
    assert starters == {"process.py", "workers.py", "pushed_refs.py"}


@pytest.mark.parametrize(
    ("library", "home"),
    [
        ("click", "commands"),
        ("rich", "report"),
        ("mcp", "server"),
        ("onnxruntime", "model"),
        ("jitguard_train", "commands"),
    ],
)
def test_one_package_knows_each_library(imports, library, home):
    users = {part for part in imports if library in {n.split(".")[0] for n in imports[part]}}
    assert users == {home}


def test_renderers_do_not_read_git(imports):
    assert not [name for name in imports["report"] if name.startswith("jitguard.git.repository")]


def test_the_modules_of_git_form_no_cycle(modules):
    uses = {
        path.stem: {n.split(".")[2] for n in imported_in(tree) if n.startswith("jitguard.git.")}
        for path, tree in modules.items()
        if path.parent == PACKAGE / "git"
    }
    order = list(TopologicalSorter(uses).static_order())
    assert order.index("process") < order.index("repository")


def test_few_imports_stand_inside_functions(modules):
    functions = [each for tree in modules.values() for each in nodes(tree, ast.FunctionDef)]
    inside = {node for each in functions for node in nodes(each, ast.Import, ast.ImportFrom)}
    assert len(inside) <= 50


def test_few_modules_stand_outside_packages():
    assert len(list(PACKAGE.glob("*.py"))) <= 10


def test_no_two_classes_share_a_name(modules):
    names = Counter(node.name for tree in modules.values() for node in nodes(tree, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def names_reached(tree):
    """Those that it imports, reads from anything but `self`, or patches."""
    yield from (name.rpartition(".")[2] for name in imported_in(tree))
    for node in nodes(tree, ast.Attribute):
        if ast.unparse(node.value) != "self":
            yield node.attr
    for call in nodes(tree, ast.Call):
        if ast.unparse(call.func).endswith(("setattr", "getattr")):
            texts = (each.value for each in call.args[:2] if isinstance(each, ast.Constant))
            yield from (str(text).rpartition(".")[2] for text in texts)


def test_no_test_reaches_into_private_state():
    public_in_python = {"_asdict", "_fields", "_make", "_replace", "_exit"}
    reached = [
        (path.name, name)
        for path, tree in parsed(TESTS).items()
        for name in set(names_reached(tree)) - public_in_python
        if re.match("_[^_]", name)
    ]
    assert reached == []
