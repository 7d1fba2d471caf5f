"""A file's names, in both directions."""

from tests.scoring import pipeline_of

CODE = "".join(f"value_{number} = {number}\n" for number in range(20))


def lineage_at(repo, tip, *others):
    history = pipeline_of(repo).history([tip, *others])
    return history, history.lineage, history.ancestry(tip)


def test_a_name_that_another_file_took_leads_each_commit_to_its_own_file(repo):
    first = repo.commit({"a.py": CODE})
    repo.commit({"a.py": None, "b.py": CODE})
    namesake = repo.commit({"a.py": "other = 1\n"})
    tip = repo.commit({"b.py": None, "c.py": CODE})
    history, lineage, bounds = lineage_at(repo, tip)
    first, namesake = history.positions([first, namesake]).tolist()
    assert lineage.later_name("a.py", first, bounds) == "c.py"
    assert lineage.later_name("a.py", namesake, bounds) == "a.py"
    assert lineage.names("c.py", bounds) == {"a.py", "b.py", "c.py"}
    commits = lineage.commits("c.py", bounds).tolist()
    assert len(commits) == 3 and first in commits and namesake not in commits


def test_a_rename_that_is_no_ancestor_does_not_count(repo):
    first = repo.commit({"a.py": CODE})
    later = repo.commit({"a.py": None, "b.py": CODE})
    history, lineage, bounds = lineage_at(repo, first, later)
    assert lineage.later_name("a.py", history.index.position(first), bounds) == "a.py"
    assert lineage.names("b.py", bounds) == {"b.py"}
    assert not len(lineage.commits("b.py", bounds))
