"""Help, the version and shell completion, over every command."""

import shlex
import sys
import tomllib
from pathlib import Path

import click
import pytest

from jitguard.commands.cli import cli
from tests.repos import jitguard, run

COMMANDS = cli.list_commands(click.Context(cli))
HEAVY = {"numpy", "onnxruntime", "rich", "torch", "jitguard_train"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_that_it_accepts(name, tmp_path):
    result = jitguard(name, "--help", cwd=tmp_path)
    assert result.returncode == 0
    lines = [line.strip() for line in result.stdout.partition("Example")[2].splitlines()]
    examples = [shlex.split(line, comments=True) for line in lines if line.startswith("jitguard ")]
    own = [words[2:] for words in examples if words[1] == name]
    assert own
    for words in own:
        end = next((n for n, word in enumerate(words) if word in ("|", ">")), None)
        cli.resolve_command(click.Context(cli), [name])[1].make_context(name, words[:end])


def test_the_bare_command_lists_them_all_with_an_example(tmp_path):
    result = jitguard(cwd=tmp_path)
    assert result.returncode == 0
    introduction, listing = result.stdout.split("Commands:\n")
    assert "Example" in introduction
    assert [line.split()[0] for line in listing.splitlines()] == COMMANDS


def test_version(tmp_path):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    assert jitguard("--version", cwd=tmp_path).stdout == f"jitguard, version {project['version']}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("jitguard ''", COMMANDS),
        ("jitguard score --sq", ["--squash"]),
        ("jitguard score --format s", ["sarif"]),
        ("jitguard score --model k", ["kamei"]),
        ("jitguard hook pre-p", ["pre-push"]),
    ],
)
def test_bash_completes_without_a_heavy_import(typed, offered, tmp_path):
    script = f"""
        eval "$(_JITGUARD_COMPLETE=bash_source jitguard)"
        COMP_WORDS=({typed})
        COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        PYTHONPROFILEIMPORTTIME=1 _jitguard_completion jitguard
        echo "${{COMPREPLY[@]}}"
    """
    path = f'PATH={shlex.quote(str(Path(sys.executable).parent))}:"$PATH"'
    result = run(["bash", "-c", path + script], tmp_path)
    assert result.stdout.split() == offered
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "click" in imported and not imported & HEAVY
