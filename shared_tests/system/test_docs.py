"""The examples in the README and the docs run, and print what they say."""

import doctest
import json
import re
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from examples import minimax
from shared_tests.services import ROOT, run

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    found = [
        block
        for page in PAGES
        for block in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)
    ]
    assert found
    return found


def on_any_system(output):
    return re.sub("Confined by .*", "Confined.", output)


def against(api, example):
    return example.replace("127.0.0.1:5000", f"127.0.0.1:{api.port}")


@pytest.mark.parametrize("block", blocks("console"), ids=lambda block: block[2:42])
def test_console_examples(api, block):
    command, expected = block.removeprefix("$ ").split("\n", 1)
    read = json.loads if command.startswith("curl") else on_any_system
    assert read(run("sh", "-c", against(api, command)).stdout) == read(expected)


@pytest.mark.parametrize("block", blocks("python"), ids=lambda block: block[:15])
def test_python_examples(api, block):
    assert run(sys.executable, "-c", against(api, block)).stdout == block.rpartition("# ")[2]


@pytest.mark.parametrize(("page", "at_least"), [("python.md", 10), ("search.md", 3)])
def test_the_interactive_examples(page, at_least):
    minimax.table.clear()
    failed, tried = doctest.testfile(str(ROOT / "docs" / page), module_relative=False)
    assert (failed, tried >= at_least) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', page.read_text()):
        path, _, anchor = target.partition("#")
        file = page.parent / path if path else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.M)
            assert anchor in [re.sub("[`/()]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.slow
def test_the_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples/playground.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.get("text", "") for output in outputs)
    counts = dict(re.findall(r"^(plain minimax|pruning|memoization|both): (\d+)", text, re.M))
    plain, pruning, memoization, both = map(int, counts.values())
    assert both < min(pruning, memoization) <= max(pruning, memoization) < plain == 549_946
    assert "2 loss 4 allows_fork" in text
    assert "The shortest game that beats it" in text
    assert any("image/png" in output.get("data", {}) for output in outputs)
