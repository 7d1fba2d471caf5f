"""What merges and rebases put at stake, by `score` and through the installed hooks."""

import pytest

BO = "Bo <bo@example.org>"
GUARD = "    if not data or len(data) > MAX_SIZE:\n        raise ValueError(path)\n"
NO_EDITOR = {"GIT_EDITOR": "true"}


def load(body):
    return f"def load(path):\n    data = read(path)\n{body}    return parse(data)\n"


def limits(name, *values):
    values = (*values, *range(len(values), 6))
    lines = (f"    pool.{name}_{number} = {value}\n" for number, value in enumerate(values))
    return f"def limit_{name}(pool):\n" + "".join(lines)


def fixed(name, first="first(pool)"):
    return limits(name, first, 1, 2, "other(pool)", "last(pool)", "least(pool)")


def diverge(repo, on_trunk, on_topic, message="Edit"):
    """Leaves `topic` checked out, and gives the commit on `trunk`."""
    repo.git("branch", "-M", "trunk")
    commit = repo.commit(on_trunk, message, author=BO)
    repo.git("checkout", "-qb", "topic", "HEAD^")
    repo.commit(on_topic, "Edit too")
    return commit


def resolve(repo, command, files):
    """What the hooks say once the conflict is resolved."""
    repo.jitguard("install")
    assert repo.try_git(command, "trunk").returncode
    repo.stage(files)
    return repo.try_git(command, "--continue", env=NO_EDITOR, check=True).stderr


def stakes(repo, *args):
    changes = repo.json("score", *args)["changes"]
    return [stake["commit"] for change in changes for stake in change["at_stake"]]


@pytest.mark.parametrize("command", ["merge", "rebase"])
@pytest.mark.parametrize(
    ("before", "form"),
    [
        ("    a = 1\n    b = 1\n", "    a = f(1{0})\n" + GUARD + "    b = g(1{0})\n"),
        ("    check(data)\n", "    check(data, limit=MAX_SIZE, strict=True{0})\n"),
    ],
    ids=["edits around it", "arguments added to it"],
)
def test_a_fix_on_both_sides_of_a_conflict_is_kept_by_one_copy(repo, command, before, form):
    repo.commit({"a.py": load(before)})
    fix = repo.commit({"a.py": load(form.format(""))}, "Fix crash on large data", author=BO)
    trunk, topic, both = (
        {"a.py": load(form.format(more))} for more in (", log", ", name", ", log, name")
    )
    diverge(repo, trunk, topic)
    assert fix[:7] not in resolve(repo, command, both)
    assert stakes(repo, "HEAD") == []


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_a_fix_is_kept_where_the_other_side_renames_beside_it(repo, command):
    repo.commit({"a.py": load("    check(data)\n")})
    trunk = {"a.py": load("    check(data, limit=MAX_SIZE, strict=True)\n")}
    fix = diverge(repo, trunk, {"a.py": load("    verify(data)\n")}, "Fix crash on large data")
    both = {"a.py": load("    verify(data, limit=MAX_SIZE, strict=True)\n")}
    assert fix[:7] not in resolve(repo, command, both)


def test_a_fix_that_one_side_had_moved_is_not_lost_with_the_old_file(repo):
    others = {f"{name}.py": limits(name) for name in "bcd"}
    rest = "".join(others.values())
    repo.commit({"all.py": limits("a") + rest})
    fix = repo.commit({"all.py": fixed("a") + rest}, "Fix the limits", author=BO)
    split = {"all.py": None, "a.py": fixed("a"), **others}
    diverge(repo, split, {"all.py": fixed("a") + rest + "# The end.\n"})
    assert fix[:7] not in resolve(repo, "merge", {"all.py": None})
    assert stakes(repo, "HEAD") == []


def test_a_fix_of_both_sides_is_at_stake_if_the_resolution_itself_rewrites_it(repo):
    repo.commit({"a.py": limits("a")})
    fix = repo.commit({"a.py": fixed("a")}, "Fix the limits", author=BO)
    diverge(repo, {"a.py": fixed("a") + "size = 1\n"}, {"a.py": fixed("a") + "size = 2\n"})
    said = resolve(repo, "merge", {"a.py": fixed("a", "SMALL") + "size = 2\n"})
    assert f"rewrites 1 of the 4 lines that {fix[:7]} wrote" in said
    assert stakes(repo, "HEAD") == [fix]


def test_a_seeming_loss_in_one_file_hides_no_real_one_in_another(repo):
    repo.commit({"a.py": limits("a"), "b.py": limits("b")})
    both = {"a.py": fixed("a"), "b.py": limits("b", "check_path(pool, ROOT)")}
    fix = repo.commit(both, "Fix CVE-2024-12345", author=BO)
    reworked = {"a.py": limits("a", "ONE", 1, 2, "TWO", "THREE", "FOUR")}
    diverge(repo, reworked, {"a.py": fixed("a").replace("= 1", "= SMALL")})
    said = resolve(repo, "merge", reworked | {"b.py": limits("b", "NONE")})
    assert f"that {fix[:7]} wrote in limit_b" in said


def test_a_side_that_has_a_cherry_pick_has_the_fix(repo):
    repo.commit({"a.py": limits("a")})
    fix = diverge(repo, {"a.py": fixed("a")}, {"z.py": "size = 1\n"}, "Fix the limits")
    repo.git("cherry-pick", fix)
    repo.git("checkout", "-q", "trunk")
    repo.commit({"a.py": fixed("a", "SMALL")})
    repo.git("checkout", "-q", "topic")
    assert "wrote in" not in resolve(repo, "merge", {"a.py": fixed("a", "SMALL")})
    assert stakes(repo, "HEAD") == []


def test_a_fix_of_the_merged_side_is_told_with_its_test(repo):
    repo.commit({"a.py": limits("a")})
    tested = {"a.py": fixed("a"), "tests/test_a.py": "def test_limits():\n    assert limit_a(1)\n"}
    diverge(repo, tested, {"a.py": limits("a", "SMALL")}, "Fix the limits")
    assert "tests/test_a.py::test_limits" in resolve(repo, "merge", {"a.py": fixed("a", "SMALL")})


def test_a_fix_is_at_stake_in_a_file_that_the_other_side_renamed(repo):
    rest = limits("b") + limits("c")
    repo.commit({"a.py": limits("a") + rest})
    renamed = {"a.py": None, "b.py": limits("a", "SMALL") + rest}
    fix = diverge(repo, {"a.py": fixed("a") + rest}, renamed, "Fix the limits")
    repo.git("merge", "--no-edit", "-X", "ours", "trunk")
    assert stakes(repo, "HEAD") == [fix]


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_a_moved_fix_is_at_stake_in_a_file_that_one_side_renamed(repo, command):
    others, moved = limits("b") + limits("c"), fixed("a")
    repo.commit({"a.py": limits("a") + limits("z"), "b.py": others})
    fix = repo.commit({"a.py": moved + limits("z")}, "Fix the limits", author=BO)
    repo.commit({"a.py": limits("z"), "b.py": others + moved}, "Move the limits", author=BO)
    renamed = {"b.py": None, "c.py": others + moved + "size = 2\n"}
    diverge(repo, {"b.py": others + moved + "size = 1\n"}, renamed)
    said = resolve(repo, command, {"c.py": others + fixed("a", "SMALL") + "size = 2\n"})
    assert f"rewrites 1 of the 4 lines that {fix[:7]} wrote" in said
    assert stakes(repo, "HEAD") == [fix]


@pytest.mark.parametrize("command", ["merge --no-edit -X ours trunk", "rebase -X theirs trunk"])
def test_a_fix_that_is_lost_whole_in_a_renamed_file_has_a_finding(repo, command):
    rest = limits("b") + limits("c")
    repo.commit({"a.py": load("") + rest})
    renamed = {"a.py": None, "b.py": load("    log(path)\n") + rest}
    fix = diverge(repo, {"a.py": load(GUARD) + rest}, renamed, "Fix crash on large data")
    repo.jitguard("install")
    said = repo.try_git(*command.split(), check=True).stderr
    assert f"git cherry-pick {fix[:10]}" in said


@pytest.fixture
def fix(repo):
    """On `trunk`. One of its four lines conflicts with `topic`."""
    repo.commit({"a.py": limits("a")})
    return diverge(repo, {"a.py": fixed("a")}, {"a.py": limits("a", "SMALL")}, "Fix the limits")


def test_a_branch_has_the_stakes_of_its_merges_until_they_are_mended(repo, fix):
    repo.git("merge", "--no-edit", "-X", "ours", "trunk")
    assert stakes(repo, "--squash", f"{fix}^..HEAD") == [fix]
    assert f"{fix[:7]} wrote" in repo.jitguard("explain", "HEAD", "--format", "line").stdout
    repo.commit({"a.py": fixed("a")}, "Compute the first limit again")
    assert stakes(repo, "--squash", f"{fix}^..HEAD") == []
    repo.commit({"a.py": None, "c.py": fixed("a")}, "Rename the module")
    assert stakes(repo, "--squash", f"{fix}^..HEAD") == []


def test_a_squashed_merge_has_the_stakes_of_what_it_leaves_out(repo, fix):
    repo.git("merge", "--squash", "-X", "ours", "trunk")
    assert stakes(repo) == [fix]


def test_what_a_dropped_commit_loses_is_not_blamed_on_the_new_base(repo, fix):
    repo.commit({"a.py": fixed("a", "SMALL")}, "Compute the limits")
    base = repo.commit({"README.md": "Words\n"}, "Write a readme")
    repo.git("checkout", "-q", "trunk")
    repo.commit({"z.py": "size = 1\n"})
    repo.jitguard("install")
    said = repo.try_git("rebase", "-q", "-X", "ours", "topic", check=True).stderr
    assert f"{fix[:7]} wrote" in said and base[:7] not in said


@pytest.mark.parametrize(
    ("command", "told"), [("merge --no-edit -X ours trunk", 3), ("rebase -X theirs trunk", 5)]
)
def test_many_stakes_are_all_told_unless_a_command_can_show_them(repo, command, told):
    repo.commit({f"{name}.py": limits(name) for name in "abcde"})
    repo.git("branch", "-M", "trunk")
    repo.git("branch", "topic")
    for name in "abcde":
        repo.commit({f"{name}.py": fixed(name)}, f"Fix the limits of {name}", author=BO)
    repo.git("checkout", "-q", "topic")
    repo.commit({f"{name}.py": limits(name, "SMALL") for name in "abcde"})
    repo.jitguard("install")
    said = repo.try_git(*command.split(), check=True).stderr
    assert said.count("Fix the limits") == told
    assert ("and 2 more fixes: jitguard score HEAD" in said) == (told == 3)


@pytest.mark.parametrize("kept", [fixed("a", "SMALL"), limits("a", "SMALL")], ids=["most", "none"])
def test_a_message_that_only_lists_a_fix_does_not_name_it(repo, kept):
    repo.commit({"a.py": limits("a")})
    fix = diverge(repo, {"a.py": fixed("a")}, {"a.py": limits("a", "SMALL")}, "Fix limits (#12)")
    assert repo.try_git("merge", "--log", "trunk").returncode
    repo.stage({"a.py": kept})
    repo.git("commit", "--no-edit")
    assert "#12" in repo.git("log", "-1")
    for args in ["HEAD"], ["--squash", f"{fix}^..HEAD"], ["--first-parent", "HEAD^..HEAD"]:
        [change] = repo.json("score", *args)["changes"]
        told = [stake["commit"] for stake in change["at_stake"]]
        assert fix in told + [commit for each in change["findings"] for commit in each["commits"]]


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_a_fixs_test_is_named_where_the_other_side_has_moved_it(repo, command):
    old_tests = "".join(f"def test_{name}():\n    assert limit_a({name!r})\n" for name in "bcdef")
    repo.commit({"a.py": limits("a"), "tests/test_a.py": old_tests})
    new_tests = old_tests + "def test_limits():\n    assert limit_a(1)\n"
    moved = {"a.py": limits("a", "SMALL"), "tests/test_a.py": None, "unit/test_a.py": old_tests}
    diverge(repo, {"a.py": fixed("a"), "tests/test_a.py": new_tests}, moved, "Fix the limits")
    said = resolve(repo, command, {"a.py": fixed("a", "SMALL")})
    assert "run: pytest unit/test_a.py::test_limits" in said


@pytest.mark.parametrize("command", ["merge --no-edit -X theirs main", "rebase -X ours main"])
def test_the_users_own_fix_is_at_stake_in_a_resolution(repo, command):
    repo.commit({"a.py": limits("a")}, author=BO)
    repo.git("branch", "topic")
    repo.commit({"a.py": limits("a", "SMALL")}, author=BO)
    repo.git("checkout", "-q", "topic")
    fix = repo.commit({"a.py": fixed("a")}, "Fix the limits")
    repo.jitguard("install")
    assert f"{fix[:7]} wrote" in repo.try_git(*command.split(), check=True).stderr


@pytest.mark.parametrize("option", ["--no-commit", "--squash"])
def test_and_in_one_that_is_committed_by_hand(repo, option):
    repo.commit({"a.py": limits("a")}, author=BO)
    repo.git("checkout", "-qb", "topic")
    fix = repo.commit({"a.py": fixed("a")}, "Fix the limits")
    repo.git("checkout", "-q", "main")
    repo.commit({"a.py": limits("a", "SMALL")}, author=BO)
    repo.jitguard("install")
    repo.git("merge", option, "-X", "ours", "topic")
    assert f"{fix[:7]} wrote" in repo.try_git("commit", "-m", "Take it in", check=True).stderr


def test_and_in_one_that_is_part_of_a_larger_change(repo):
    repo.commit({"a.py": limits("a")}, author=BO)
    repo.git("branch", "topic")
    repo.commit({"a.py": limits("a", "SMALL")}, author=BO)
    repo.git("checkout", "-q", "topic")
    fix = repo.commit({"a.py": fixed("a")}, "Fix the limits")
    repo.git("merge", "--squash", "-X", "theirs", "main")
    assert stakes(repo) == [fix]
    repo.git("reset", "--hard")
    repo.git("merge", "--no-edit", "-X", "theirs", "main")
    assert stakes(repo, "--first-parent", "HEAD^..HEAD") == [fix]


def test_but_not_where_a_clean_squash_brings_the_users_rework(repo):
    repo.commit({"a.py": limits("a")})
    repo.git("checkout", "-qb", "topic")
    repo.commit({"a.py": fixed("a")}, "Fix the limits")
    repo.git("checkout", "-qb", "rework")
    repo.commit({"a.py": fixed("a", "better(pool, 3)")})
    repo.git("checkout", "-q", "topic")
    repo.jitguard("install")
    repo.git("merge", "--squash", "rework")
    assert "Fix the limits" not in repo.try_git("commit", "-m", "Take it in", check=True).stderr


@pytest.mark.parametrize("on_main", [{}, {"b.py": "size = 1\n"}])
def test_a_rebase_that_only_reorders_loses_nothing(repo, on_main):
    reworked = {"a.py": fixed("a", "better(pool, 3)")}
    repo.commit({"a.py": limits("a")}, author=BO)
    repo.git("branch", "topic")
    if on_main:
        repo.commit(on_main, author=BO)
    repo.git("checkout", "-q", "topic")
    repo.commit({"a.py": fixed("a")}, "Fix the limits")
    repo.commit(reworked, "Rework")
    repo.jitguard("install")
    swap = {"GIT_SEQUENCE_EDITOR": "sed -i.old -e '1{h;d;}' -e 2G"}
    assert repo.try_git("rebase", "-i", "main", env=swap).returncode
    for files in {"a.py": limits("a", "better(pool, 3)")}, reworked:
        repo.stage(files)
        result = repo.try_git("rebase", "--continue", env=NO_EDITOR)
    assert result.returncode == 0 and "Fix the limits" not in result.stderr
