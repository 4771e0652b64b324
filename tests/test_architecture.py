"""Data moves one way: files, table, fit, saved fit, distribution, chart, page."""

import ast
from importlib.util import resolve_name

import pytest

import soccer_model
from soccer_model import models, paths, statistics
from soccer_model.evaluation import baselines

BASE = {
    "errors",
    "paths",
    "clock",
    "progress",
    "statistics",
    "tables",
    "scratch",
    "access",
    "memory",
    "caching",
}
FITS = BASE | {"distributions", "data", "models"}
ANSWERS = FITS | {"evaluation", "store", "answers"}
# Each part may import itself and these. "api" is the package's own list of public functions.
MAY_IMPORT = dict.fromkeys(BASE, frozenset({"errors", "paths"})) | {
    "api": {"errors", "store", "tasks", "answers"},
    "distributions": set(),
    "data": BASE | {"distributions", "version"},
    "models": FITS,
    "inference": FITS,
    "evaluation": FITS | {"inference"},
    "store": FITS | {"evaluation"},
    "tasks": ANSWERS | {"inference", "version", "api"},
    "answers": ANSWERS | {"charts"},
    "charts": FITS | {"evaluation"},
    "ui": ANSWERS | {"tasks", "charts"},
    "pages": ANSWERS | {"inference", "charts", "ui"},
    "cli": ANSWERS | {"version", "api"},
    "__main__": {"cli"},
}
ONLY_IN = {
    "streamlit": {"ui", "pages", "cli"},
    "plotly": {"ui", "answers"},
    "cmdstanpy": {"inference", "tasks"},
    "requests": {"data"},
    "typer": {"cli"},
    "importlib.import_module": {"api"},
    "runpy": set(),
    "pages": set(),
    "app": set(),
}
SOURCES = [paths.APP, *paths.ROOT.glob("pages/*.py"), *paths.PACKAGE.rglob("*.py")]
NAMES = {*map(str, statistics.ALL), *map(str, models.ALL), *baselines.BY_NAME}
VALUES = {
    name
    for module in (statistics, models, baselines)
    for name, value in vars(module).items()
    if isinstance(value, statistics.Statistic | models.Model | baselines.Baseline)
}


def part_of(path):
    if not path.is_relative_to(paths.PACKAGE):
        return "pages"
    first = path.relative_to(paths.PACKAGE).parts[0].removesuffix(".py")
    return "api" if first == "__init__" else first


def imports(source, package=""):
    """Every dotted name that is imported, at any depth and in any way."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
            ("__import__", "import_module")
        ):
            yield "importlib.import_module"


def forbidden(part, source, package=""):
    found = []
    for name in imports(source, package):
        top, *rest = name.split(".")
        allowed = part in ONLY_IN.get(name, ONLY_IN.get(top, {part}))
        if top == "soccer_model":
            own = rest[0] if rest and rest[0] not in soccer_model.__all__ else "api"
            allowed = own.replace("__version__", "version") in {part, *MAY_IMPORT[part]}
        found += [] if allowed else [name]
    return found


def names_compared(source):
    """Comparisons, cases and tests of membership that single out a statistic or a model."""

    def singles_out(node):
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return any(map(singles_out, node.elts))
        if isinstance(node, ast.Constant):
            return node.value in NAMES
        return not VALUES.isdisjoint(ast.unparse(node).split(".")[-2:]) and isinstance(
            node, ast.Name | ast.Attribute
        )

    found = []
    for node in ast.walk(ast.parse(source)):
        operands = []
        if isinstance(node, ast.Compare):
            operands = [node.left, *node.comparators]
        elif isinstance(node, ast.MatchValue):
            operands = [node.value]
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
            (".isin", ".eq", ".ne", ".startswith", ".endswith")
        ):
            operands = node.args
        found += [ast.unparse(node)] if any(map(singles_out, operands)) else []
    return found


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(paths.ROOT)))
def test_imports_point_one_way_and_no_name_is_compared(path):
    source = path.read_text(encoding="utf-8")
    package = ".".join(path.parent.relative_to(paths.ROOT).parts)
    assert forbidden(part_of(path), source, package) == []
    assert names_compared(source) == []


@pytest.mark.parametrize(
    "source",
    [
        "from soccer_model import ui",
        "from soccer_model import fit",
        "import soccer_model",
        "import soccer_model.store.library as library",
        "from ..answers import shots",
        "def late():\n    import streamlit",
        "importlib.import_module('soccer_model.ui')",
        "import runpy",
        "from pages import shots",
    ],
)
def test_every_way_to_import_is_seen(source):
    assert forbidden("data", source, "soccer_model.data")


@pytest.mark.parametrize(
    "source",
    [
        "stat.key == 'scored'",
        "'match' in held",
        "name not in ('poisson', 'other')",
        "stat is statistics.SHOTS",
        "fit.model.name != models.MATCH.name",
        "rows.model.isin(['gap'])",
        "match key:\n    case 'shots': pass",
    ],
)
def test_every_way_to_compare_a_name_is_seen(source):
    assert names_compared(source)
