"""Measures the outline against tree-sitter, on real code.

    python -m jitguard_train.studies.outline CLONES --split test

CLONES holds a clone of each repository, as owner+name. Needs each language's tree-sitter grammar.
"""

from collections import Counter
from pathlib import Path

import click

from .. import arguments
from .parsed_outline import outlined, parsed
from .samples import sample

# The files' ending, a repository to tune on, and one to test on.
LANGUAGES = {
    "Python": (".py", "pallets/werkzeug", "encode/starlette"),
    "Java": (".java", "apache/zookeeper", "google/gson"),
    "Go": (".go", "junegunn/fzf", "steveyegge/beads"),
    "JavaScript": (".js", "expressjs/express", "axios/axios"),
    "TypeScript": (".ts", "honojs/hono", "colinhacks/zod"),
    "Rust": (".rs", "BurntSushi/ripgrep", "clap-rs/clap"),
    "Ruby": (".rb", "sinatra/sinatra", "lostisland/faraday"),
    "C": (".c", "redis/hiredis", "libuv/libuv"),
    "C++": (".cc", "google/leveldb", "google/re2"),
    "C#": (".cs", "serilog/serilog", "DapperLib/Dapper"),
    "Kotlin": (".kt", "square/moshi", "square/okio"),
    "Scala": (".scala", "com-lihaoyi/os-lib", "com-lihaoyi/upickle"),
    "PHP": (".php", "guzzle/guzzle", "Seldaek/monolog"),
    "Shell": (".sh", "bats-core/bats-core", "nvm-sh/nvm"),
}


def compare(suffix: str, content: bytes) -> tuple[Counter[str], list[str]]:
    """The counts of one file, and its differences in words."""
    expected = parsed(suffix, content)
    if expected is None:
        return Counter(), []
    found = {entry[:2]: entry for entry in outlined(suffix, content)}
    counts, differences = Counter(files=1), []
    lines = content.split(b"\n")
    for entry in expected:
        other = found.pop(entry[:2], None)
        counts.update(symbols=1, found=other is not None, exact=other == entry)
        counts.update(tests=entry.is_test, exact_tests=entry.is_test and other == entry)
        if other != entry:
            differences.append(f"{lines[entry.line - 1].strip()[:99]!r}: {entry}, but {other}")
    counts.update(extra=len(found))
    differences += [f"{lines[line - 1].strip()[:99]!r}: extra {name}" for name, line in found]
    return counts, differences


@click.command(help=__doc__)
@arguments.clones
@click.option("--split", type=arguments.SPLIT, default="tuning")
@click.option("--files", "file_count", default=100, help="From each repository.")
@click.option("--only", default="", help="The start of a language's name.")
@click.option("--show", default=0, help="This many differences in each language.")
def main(clones: Path, split: str, file_count: int, only: str, show: int) -> None:
    print("| Language | Files | Symbols | Found | Exact | Extra | Tests | Exact |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    for name, (suffix, tuning, test) in LANGUAGES.items():
        if not name.startswith(only):
            continue
        files = sample(clones, test if split == "test" else tuning, (suffix,), file_count)
        results = [compare(*file) for file in files]
        total = sum((counts for counts, _ in results), Counter[str]())
        symbols, tests = total["symbols"], total["tests"]
        exact_tests = f"{total['exact_tests'] / tests:.1%}" if tests else ""
        print(
            f"| {name} | {total['files']} | {symbols:,} | {total['found'] / symbols:.1%} "
            f"| {total['exact'] / symbols:.1%} | {total['extra']} "
            f"| {tests:,} | {exact_tests} |"
        )
        differences = [each for _, found in results for each in found]
        for difference in differences[:: len(differences) // show + 1] if show else []:
            print("   ", difference)


if __name__ == "__main__":
    main()
