"""A search gives the same files whether git or jitguard reads them."""

import pytest

from jitguard.git.repository import Repository
from jitguard.git.tree import Trees


@pytest.mark.parametrize("is_staged", [False, True])
def test_a_search_of_many_files_misses_none(repo, is_staged):
    files = {f"src/{number}.py": f"x = {number}\n" for number in range(1000)}
    holders = {"a b/é.py": "rate()", "Makefile": "rate", "big.p[y]": "\n" * (2 << 20) + "rate"}
    repo.commit(files | holders | {"image.py": b"\0rate", ".gitattributes": "* -diff"})
    for setting in "color.ui=always", "grep.patternType=perl", "submodule.recurse=true":
        repo.git("config", *setting.split("="))
    repo.write({"src/1.py": "rate"})  # not staged
    repository = Repository(repo.path)

    def search(trees, words):
        tree = trees.of(None if is_staged else repository.head)
        return {path for path, _ in tree.holding(words, tree.blobs)}

    trees = Trees(repository)
    assert search(trees, {b"rate", b"x.*"}) == search(trees, {b"rate"}) == set(holders)
    assert search(trees, {b"rate", *(b"other%d" % number for number in range(50))}) == set(holders)
    assert search(Trees(repository), {b"nowhere"}) == set()


def test_a_name_with_a_line_break_shifts_no_later_answer(repo):
    repo.commit({"a": "one\n", "b": "three\n"})
    repository, names = Repository(repo.path), ["HEAD:no\nHEAD:a", "HEAD:b"]
    assert list(repository.objects(names)) == [None, b"three\n"]
    assert list(repository.sizes(names)) == [None, 6]
