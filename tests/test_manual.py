"""The examples in the manual and in docstrings work, and the manual's links lead somewhere."""

import doctest
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command

from crenel.engine.ai.examples import read_training_set
from crenel.game import load_rules
from crenel.tools.cli.app import app
from crenel.tools.lab.balance.goal_file import read_goals
from crenel.tools.lab.balance.goals import Goal, StrategyRule

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
MODULES = [
    ".".join(("crenel", *path.relative_to(ROOT).with_suffix("").parts))
    for folder in ("engine", "game", "tools")
    for path in sorted((ROOT / folder).rglob("*.py"))
    if ">>>" in path.read_text(encoding="utf-8")
]
PAGES = {
    path: MarkdownIt("js-default").parse(path.read_text(encoding="utf-8"))
    for path in [*sorted(ROOT.glob("*.md")), *sorted(DOCS.rglob("*.md"))]
}
# Followed from top to bottom by test_tutorial.py, test_balance_guide.py, test_plugins.py and the last test here.
WALKTHROUGHS = {DOCS / f"{name}.md" for name in ("modding", "balance", "plugins", "architecture")}
COMMANDS = get_command(app)

# A pytest plug-in that imports a module from the current folder if it is there, and otherwise as usual.
OVERLAY = """
import sys
from importlib.util import spec_from_file_location
from pathlib import Path

def find_spec(name, path, target=None):
    file = Path(*name.split(".")[1:]).with_suffix(".py") if name.startswith("crenel.") else None
    return spec_from_file_location(name, file.resolve()) if file and file.exists() else None

sys.meta_path.insert(0, sys.modules[__name__])
"""


def blocks(page, language):
    return [token.content for token in PAGES[page] if token.tag == "code" and token.info == language]


def pages_with(language):
    """Those of the manual proper: the small games in docs/examples have tests and rules of their own."""
    return [page for page in PAGES if page.parent == DOCS and page not in WALKTHROUGHS and blocks(page, language)]


def links(page):
    inline = [child for token in PAGES[page] for child in token.children or ()]
    targets = [urlsplit(token.attrs.get("href") or token.attrs.get("src") or "") for token in inline if token.attrs]
    return [
        ((page.parent / url.path).resolve() if url.path else page, url.fragment) for url in targets if not url.scheme
    ]


def anchors(page):
    tokens = PAGES[page]
    headings = [tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(page):
    """The words after each `crenel` in the page's shell blocks, with 1 for a shell variable."""
    for line in "".join(blocks(page, "sh") + blocks(page, "")).splitlines():
        for rest in re.findall(r"(?:^|\s|/)crenel(?: ([^&|>;]*)|$)", re.sub(r"\$\{?\w+\}?", "1", line.split(" #")[0])):
            yield shlex.split(rest)


def parse(command, words, name="crenel"):
    """Raise if a subcommand, an option or the form of a value is wrong. Nothing is run."""
    if words and words[0] in getattr(command, "commands", ()):
        parse(command.commands[words[0]], words[1:], words[0])
    elif words != ["--help"]:
        assert not hasattr(command, "commands") or all(word.startswith("-") for word in words), f"no command {words[0]}"
        command.make_context(name, list(words))


def named(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    results = doctest.testmod(importlib.import_module(name))
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", pages_with("python"), ids=named)
def test_python_blocks_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    namespace = {}
    for block in blocks(page, "python"):
        exec(block, namespace)
        assert capsys.readouterr().out


@pytest.mark.parametrize("page", pages_with("toml"), ids=named)
def test_toml_blocks_load(page, tmp_path):
    for name, content in props().items():
        (tmp_path / name).write_bytes(content)
    for block in blocks(page, "toml"):
        keys = set(tomllib.loads(block))
        file = tmp_path / ("block.trn" if "examples" in keys else "block.toml")
        file.write_text(block, encoding="utf-8")
        if "examples" in keys:
            assert read_training_set(file)
        elif "goals" in keys:
            assert read_goals(file, load_rules()).goals
        elif keys != {"attack_down"}:  # the poses of a drawing
            assert load_rules([file]).units


def props():
    """The files that the manual's mods name, and leave to the reader."""
    ground = ",".join("1" * 40 * 20)
    oasis = f"""<map version="1.10" tiledversion="1.10" infinite="0" orientation="orthogonal" renderorder="right-down"
        width="40" height="20" tilewidth="32" tileheight="32" nextlayerid="3" nextobjectid="1">
      <tileset firstgid="1" name="dunes" tilewidth="32" tileheight="32" tilecount="16" columns="4">
        <image source="militia.png" width="128" height="128"/>
        <tile id="0" type="Sand"><properties><property name="terrain" value="grass"/></properties></tile>
      </tileset>
      <layer id="1" name="Palms" width="40" height="20"><data encoding="csv">{ground}</data></layer>
    </map>"""
    sheets = {f"militia{end}.png": (ROOT / f"data/sprites/castle{end}.png").read_bytes() for end in ("", "-team")}
    return {"oasis.tmx": oasis.encode(), **sheets}


@pytest.mark.parametrize("page", [page for page in PAGES if any(command_lines(page))], ids=named)
def test_command_lines_parse(page):
    for words in command_lines(page):
        parse(COMMANDS, words)


@pytest.mark.parametrize("line", ["dual", "run --tics 3", "examples forget", "batch -n many"])
def test_a_wrong_command_line_does_not_parse(line):
    with pytest.raises(Exception, match=r"no command|No such option|valid integer"):
        parse(COMMANDS, line.split())


def test_every_command_has_a_row():
    rows = re.findall(r"^\| `crenel (\w+)", (DOCS / "commands.md").read_text(encoding="utf-8"), re.M)
    assert set(rows) == set(COMMANDS.commands)


def test_every_key_of_a_goal_is_described():
    described = re.findall(r"`(\w+)", (DOCS / "goals.md").read_text(encoding="utf-8"))
    keys = {field.alias or key for rule in (Goal, StrategyRule) for key, field in rule.model_fields.items()}
    assert keys <= set(described)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    assert set(DOCS.glob("*.md")) <= {target for target, _ in links(ROOT / "README.md")}


def test_adding_a_mechanic(tmp_path):
    """The page's new and edited files go in a scratch folder, and its own test runs with them laid over the source."""
    page, files = DOCS / "architecture.md", {"overlay.py": OVERLAY}
    for block in blocks(page, "python"):
        files[block.splitlines()[0].removeprefix("# ")] = block
    for block in blocks(page, "diff"):
        name, hunks = block.removeprefix("--- ").split("\n", 1)
        files[name] = (ROOT / name).read_text(encoding="utf-8")
        for hunk in hunks.split("@@\n"):
            before, after = (re.sub(rf"(?m)^(\{sign}.*\n|.)", "", hunk) for sign in "+-")
            assert files[name].count(before) == 1, before
            files[name] = files[name].replace(before, after)
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    shutil.copy(ROOT / "tests/game/conftest.py", tmp_path / "tests/game")
    command = [sys.executable, "-m", "pytest", "-p", "overlay", "tests"]
    plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=plain, capture_output=True, text=True, check=False)
    assert "1 passed" in done.stdout, done.stdout + done.stderr
