"""The examples in the README and the docs are run, in a folder that holds the templates."""

import doctest
import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import soccer_model
from tests.helpers import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return "\n".join(
        re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    )


@pytest.fixture(autouse=True)
def _among_the_templates(files, home, eve_of_the_fixtures, tmp_path, monkeypatch):
    for file in files.values():
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda page: page.name
)
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples).failed


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "console")], ids=lambda page: page.name
)
def test_command_examples(page):
    for example in blocks(page, "console").split("$ soccer-model ")[1:]:
        command, *shown = example.strip().splitlines()
        result = cli(*shlex.split(command))
        assert result.returncode == 0, result.stderr
        assert "\n".join(shown) in result.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", [name for name in soccer_model.__all__ if name.islower()])
def test_each_public_function_lists_its_parameters_and_has_an_example_that_runs(name):
    function = getattr(soccer_model, name)
    listed = re.findall(r"(?m)^[\w, ]+$", inspect.getdoc(function).split("Parameters")[1])
    assert set(inspect.signature(function).parameters) <= set(re.findall(r"\w+", " ".join(listed)))
    (example,) = doctest.DocTestFinder().find(function)
    assert example.examples
    assert not doctest.DocTestRunner().run(example).failed
