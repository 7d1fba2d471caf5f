"""Measures the reader of lines in both directions, on real code.

    python -m jitguard_train.studies.reading CLONES --split test

CLONES holds a clone of each repository, as owner+name. Needs ruff, prettier, gofmt, rustfmt and
clang-format on the PATH, and the tree-sitter grammars of the languages besides Python.
"""

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from jitguard.source.file_diff import Edit, diff_of

from .. import arguments
from .mutations import mutants, parse_tree
from .samples import sample
from .texts import changed_file


class LanguageCase(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    formatter: tuple[str, ...]  # set to another style than the projects' own, so that it has work
    tuning: tuple[str, ...]
    test: tuple[str, ...]


class Reformatted(NamedTuple):
    path: Path
    text: bytes
    formatted: bytes

    def edits(self, after: bytes) -> list[Edit]:
        return diff_of(changed_file(self.path.name, self.text, after)).edits


LANGUAGES = (
    LanguageCase(
        "Python",
        (".py",),
        ("ruff", "format", "--isolated", "--no-cache", "--quiet", "--line-length=72"),
        ("mesonbuild/meson", "qutebrowser/qutebrowser", "spesmilo/electrum", "gentoo/portage"),
        ("celery/celery", "sphinx-doc/sphinx"),
    ),
    LanguageCase(
        "JavaScript, TypeScript",
        (".js", ".ts"),
        ("prettier", "--no-config", "--no-editorconfig", "--log-level=silent", "--write"),
        ("expressjs/express", "vuejs/core", "fastify/fastify", "vitejs/vite"),
        ("nodejs/undici", "nuxt/nuxt"),
    ),
    LanguageCase(
        "Go",
        (".go",),
        ("gofmt", "-w"),
        ("gin-gonic/gin", "caddyserver/caddy", "restic/restic", "syncthing/syncthing"),
        ("prometheus/prometheus", "gohugoio/hugo"),
    ),
    LanguageCase(
        "Rust",
        (".rs",),
        ("rustfmt", "--edition=2021", "--config=max_width=72"),
        ("BurntSushi/ripgrep", "tokio-rs/tokio", "hyperium/hyper", "alacritty/alacritty"),
        ("clap-rs/clap", "starship/starship"),
    ),
    LanguageCase(
        "C, C++",
        (".c", ".cc", ".cpp"),
        ("clang-format", "--style=LLVM", "-i"),
        ("libuv/libuv", "ninja-build/ninja", "tmux/tmux", "zeromq/libzmq"),
        ("libevent/libevent", "transmission/transmission"),
    ),
)


def reformatted(language: LanguageCase, files: list[tuple[str, bytes]]) -> list[Reformatted]:
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"file{n}{suffix}") for n, (suffix, _) in enumerate(files)]
        texts = [_untidy(text) if suffix == ".go" else text for suffix, text in files]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text)
        subprocess.run([*language.formatter, *paths], cwd=folder, capture_output=True, check=False)
        return [
            Reformatted(path, text, path.read_bytes())
            for path, text in zip(paths, texts, strict=True)
        ]


def _untidy(go: bytes) -> bytes:
    """Go has one style, which all projects keep. This spoils it, and the order of imports."""
    chance = random.Random(0)
    lines = go.split(b"\n")
    for number, line in enumerate(lines):
        if line.startswith(b'\t"') and lines[number - 1].startswith(b'\t"') and b"," not in line:
            lines[number - 1], lines[number] = line, lines[number - 1]
        elif chance.random() < 0.2:
            line = b" ".join(line.split()).replace(b", ", b",").replace(b" := ", b":=")
            if line.startswith(b"if ") and line.endswith(b" {") and b";" not in line:
                line = b"if (%s) {" % line[3:-2]
            lines[number] = line + b";" if line.endswith(b")") else line
    return b"\n".join(lines)


def try_mutants(file: Reformatted, count: int) -> Iterator[Edit | None]:
    """For each mutant with another parse tree: None if it is logic, or else its first edit."""
    suffix, chance = file.path.suffix, random.Random(file.path.name)
    tree = parse_tree(suffix, file.text)
    for mutant in mutants(file.text, count, chance) if tree is not None else ():
        if parse_tree(suffix, mutant) not in (tree, None):
            edits = file.edits(mutant)
            yield None if any(edit.is_logic for edit in edits) else edits[0]


@click.command(help=__doc__)
@arguments.clones
@click.option("--split", type=arguments.SPLIT, default="tuning")
@click.option("--files", "file_count", default=40, help="From each repository.")
@click.option("--mutants", "mutant_count", default=40, help="Of each file.")
@click.option("--only", default="", help="The start of a language's name.")
@click.option("--show", default=0, help="This many misread hunks of each kind.")
def main(
    clones: Path, split: str, file_count: int, mutant_count: int, only: str, show: int
) -> None:
    print("| Language | Mutants | Passed as layout | Formatter's hunks | Not seen as formatting |")
    print("|---|--:|--:|--:|--:|")
    for language in LANGUAGES:
        if not language.name.startswith(only):
            continue
        names = language.test if split == "test" else language.tuning
        texts = [
            text for name in names for text in sample(clones, name, language.suffixes, file_count)
        ]
        files = reformatted(language, texts)
        tried = [result for file in files for result in try_mutants(file, mutant_count)]
        missed = [edit for edit in tried if edit]
        edits = [edit for file in files for edit in file.edits(file.formatted)]
        logic = [edit for edit in edits if not edit.is_formatting]
        print(
            f"| {language.name} | {len(tried):,} | {len(missed)} | {len(edits):,} "
            f"| {len(logic)} ({len(logic) / len(edits):.2%}) |"
        )
        for group in missed, logic:
            for edit in random.Random(0).sample(group, min(show, len(group))):
                _show("missed" if group is missed else "no formatting", edit)


def _show(title: str, edit: Edit) -> None:
    print(f"@@ {title}: {edit.diff.file.path}:{edit.hunk.old_start}")
    for sign, lines in ("-", edit.hunk.deleted), ("+", edit.hunk.added):
        for line in lines[:8]:
            print(sign, line.decode(errors="replace")[:140])


if __name__ == "__main__":
    main()
