"""Whose an edit is, and that each thing is said once."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from jitguard.agents.clients import Moment, Reply
from jitguard.agents.hook import reply_to
from jitguard.budget import UNLIMITED, Budget
from jitguard.report import conversation as words
from tests.findings.shop import BUGGY, FIXED, GUARD, SUBJECT, with_fix
from tests.repos import Repo

QUIET = Reply()
UNDONE = {"shop.py": BUGGY}
NOTES = {"notes.txt": "Ship on Mondays\n"}
REWRITTEN = FIXED.replace(GUARD, "    assert parcel.can_be_sent(), parcel.problem\n")
SHOP_TEST = "from shop import ship\n\n\ndef test_no_address():\n    assert fails(ship, Parcel())\n"
TILL = "def change_for(paid, price):\n    return paid - price\n"
TILL_TEST = "from till import change_for\n\n\ndef test_change():\n    assert change_for(3, 2)\n"
BO = "Bo <bo@example.org>"


class Agent:
    def __init__(self, repo, session="one"):
        self.repo, self.session = repo, session

    def at(self, moment, was_held=False, budget=UNLIMITED):
        return reply_to(moment, self.repo.path, self.session, was_held, budget)

    def prompted(self):
        assert self.at(Moment.PROMPT) == QUIET
        return self

    def hears(self, files=None):
        self.repo.write(files or {})
        return self.at(Moment.TOOL).to_agent

    def is_held(self):
        return SUBJECT in self.at(Moment.END).to_agent


@pytest.fixture
def fix(repo):
    return with_fix(repo)


@pytest.fixture
def agent(repo, fix):
    return Agent(repo).prompted()


def on_another_branch(repo, files):
    """Someone else's commit, made in a clone and fetched as `theirs`."""
    clone = repo.clone(repo.path.with_name("clone"))
    clone.commit(files, "Tidy up", author=BO, day=50)
    repo.git("fetch", "-q", clone.path, "main:theirs")


def test_a_finding_is_heard_once_holds_once_and_is_then_left_to_the_user(agent, fix):
    assert f'undoes-fix at "shop.py:10": "removes the check that {fix[:7]}' in agent.hears(UNDONE)
    assert agent.hears({"shop.py": "# A shop\n" + BUGGY}) == ""
    assert agent.is_held()
    assert agent.at(Moment.END) == QUIET  # the same event again
    left = agent.at(Moment.END, was_held=True)
    assert not left.to_agent and "shop.py:11: removes the check" in left.to_user
    assert (agent.prompted().hears(NOTES), agent.at(Moment.END)) == ("", QUIET)


def test_all_is_quiet_after_a_repair(agent):
    assert agent.hears(UNDONE)
    assert (agent.hears({"shop.py": FIXED}), agent.at(Moment.END)) == ("", QUIET)


def with_tested_fix(repo):
    """Someone else's, as a fix of one's own branch is not at stake."""
    repo.commit({"till.py": TILL, "test_till.py": TILL_TEST}, author=BO)
    repo.commit({"shop.py": BUGGY}, author=BO)
    return repo.commit({"shop.py": FIXED, "test_shop.py": SHOP_TEST}, SUBJECT, author=BO)


def test_a_stake_and_its_test_are_heard_once_and_hold_nothing(repo):
    fix, agent = with_tested_fix(repo), Agent(repo).prompted()
    _, stake, test = agent.hears({"shop.py": REWRITTEN}).splitlines()
    assert stake.startswith('- check that this fix survives at "shop.py:') and fix[:7] in stake
    assert test.startswith("- a test to run: ") and "test_no_address" in test
    assert agent.hears({"shop.py": REWRITTEN.replace("be_sent", "be_shipped")}) == ""
    assert agent.at(Moment.END) == QUIET


def test_tests_are_named_for_the_agents_edits_alone(repo):
    with_tested_fix(repo)
    repo.write({"shop.py": REWRITTEN})
    agent, other = Agent(repo).prompted(), Agent(repo, "two").prompted()
    assert agent.hears(NOTES) == ""
    _, test = agent.hears({"till.py": TILL.replace("-", "+")}).splitlines()
    assert "test_change" in test and other.hears() == ""
    assert "test_change" in other.hears({"till.py": TILL.replace("-", "*")})


def test_tests_are_looked_for_once_for_each_function(repo):
    tests = "".join(f"def test_{n}():\n    assert change_for({n}, 2)\n\n\n" for n in range(3))
    tests += "def test_tax():\n    assert tax_on(3)\n"
    till = TILL + "\n\ndef tax_on(price):\n    return price * 0.2\n"
    repo.commit({"till.py": till, "test_till.py": f"from till import *\n\n\n{tests}"})
    agent, till = Agent(repo).prompted(), till.replace("-", "+")
    assert agent.hears({"till.py": till.replace("+ price", "- price  # in cents")}) == ""
    assert agent.hears({"till.py": till}).count("test_till.py::") == 3
    assert agent.hears({"till.py": till.replace("+", "+ tax_on(price) +")}) == ""
    assert "test_tax" in agent.hears({"till.py": till.replace("0.2", "0.3")})


def test_no_test_is_named_for_the_users_edit_in_the_same_file(repo):
    till = TILL + "\n\ndef tax_on(amount):\n    return amount * 0.2\n"
    taxes = "from till import tax_on\n\n\ndef test_tax():\n    assert tax_on(3)\n"
    repo.commit({"till.py": TILL, "test_a.py": TILL_TEST})
    repo.commit({"till.py": till, "test_b.py": taxes})
    repo.write({"till.py": till.replace("-", "+")})
    news = Agent(repo).prompted().hears({"till.py": till.replace("-", "+").replace("2", "3")})
    assert "test_tax" in news and "test_change" not in news


@pytest.mark.parametrize("client_says_so", [True, False])
def test_a_held_turn_is_not_held_for_a_new_finding(repo, fix, client_says_so):
    repo.commit({".jitguard.toml": 'watch = ["notes.txt"]\n'})
    agent = Agent(repo).prompted()
    assert agent.hears(UNDONE) and agent.is_held()
    if not client_says_so:
        agent.at(Moment.RESUMED)
    assert "watched-path" in agent.hears(NOTES)
    left = agent.at(Moment.END, was_held=client_says_so)
    assert not left.to_agent and "notes.txt" in left.to_user


def test_the_users_work_is_not_the_agents_even_if_it_stashes_and_commits_it(repo, fix):
    repo.write(UNDONE)
    agent = Agent(repo).prompted()
    assert agent.hears({"shop.py": "# A shop\n" + BUGGY}) == ""
    for command in ["stash"], ["stash", "pop"], ["commit", "-am", "Simplify"]:
        repo.git(*command)
        assert agent.hears() == ""
    assert agent.at(Moment.END) == QUIET


@pytest.mark.parametrize("is_committed", [False, True])
def test_nor_is_what_the_user_does_between_turns(agent, repo, is_committed):
    assert (agent.hears(NOTES), agent.at(Moment.END)) == ("", QUIET)
    (repo.commit if is_committed else repo.write)(UNDONE)
    assert (agent.prompted().hears({"notes.txt": None}), agent.at(Moment.END)) == ("", QUIET)


def test_nor_during_a_turn_without_tools(agent, repo):
    repo.write(UNDONE)
    assert agent.at(Moment.END) == QUIET


@pytest.mark.parametrize("command", ["commit --amend -m Other", "reset --soft HEAD~"])
def test_nor_is_a_commit_of_the_users_that_the_agent_reopens(repo, fix, command):
    repo.commit(UNDONE)
    agent = Agent(repo).prompted()
    repo.git(*command.split())
    assert (agent.hears(), agent.at(Moment.END)) == ("", QUIET)


@pytest.mark.parametrize("command", ["commit --amend --no-edit", "reset --soft HEAD~"])
def test_nor_is_a_pulled_commit_that_it_reopens(agent, repo, command):
    on_another_branch(repo, UNDONE)
    repo.git("merge", "theirs")
    repo.stage(NOTES)
    repo.git(*command.split())
    assert (agent.hears(), agent.at(Moment.END)) == ("", QUIET)


@pytest.mark.parametrize("command", ["commit --amend -m Other", "reset --soft HEAD~"])
def test_its_own_commit_stays_its_own_when_it_is_reopened(agent, repo, command):
    repo.commit(UNDONE)
    repo.git(*command.split())
    repo.git("commit", "--amend" if "amend" in command else "-q", "-m", "Once more")
    assert agent.hears() and agent.is_held()


@pytest.mark.parametrize("is_users", [False, True])
def test_a_fixup_that_it_folds_into_the_users_commit_stays_its_own(repo, fix, is_users):
    users, agents = (UNDONE, NOTES) if is_users else (NOTES, UNDONE)
    repo.commit(users, "Mine")
    agent = Agent(repo).prompted()
    repo.commit(agents, "fixup! Mine")
    repo.git("rebase", "-i", "--autosquash", fix, env={"GIT_SEQUENCE_EDITOR": ":"})
    assert (bool(agent.hears()), agent.is_held()) == (not is_users, not is_users)


@pytest.mark.parametrize("command", ["pop", "apply"])
def test_what_the_user_had_stashed_is_not_the_agents(repo, fix, command):
    repo.write(UNDONE)
    repo.git("stash")
    repo.commit(NOTES)
    agent = Agent(repo).prompted()
    repo.git("stash", command)
    assert (agent.hears(), agent.at(Moment.END)) == ("", QUIET)


def test_a_prompt_that_quotes_the_hold_is_a_prompt(agent, repo):
    assert (agent.hears(NOTES), agent.at(Moment.END)) == ("", QUIET)
    repo.write(UNDONE)
    agent.at(Moment.RESUMED)
    assert (agent.hears({"notes.txt": None}), agent.at(Moment.END)) == ("", QUIET)


@pytest.mark.parametrize("is_users", [False, True])
def test_a_second_passage_of_a_fix_is_news_only_if_the_first_was_the_users(repo, is_users):
    start, second = "def restock(shelf, amount):\n", "    if amount < 0:\n        return False\n"
    with_fix(repo, FIXED.replace(start, start + second))
    agent = Agent(repo).prompted()
    assert agent.hears({"shop.py": BUGGY.replace(start, start + second)})
    if is_users:
        agent = Agent(repo, "two").prompted()
    news = agent.hears(UNDONE)
    assert ('undoes-fix at "shop.py:17"' in news and "shop.py:10" not in news) == is_users
    assert agent.at(Moment.END).to_agent.count("undoes-fix") == 1


RESTOCK = "def restock(shelf, amount):\n"
SECOND_GUARD = "    if amount < 0 or shelf.is_full(amount):\n        return False\n"
TWICE_FIXED = FIXED.replace(RESTOCK, RESTOCK + SECOND_GUARD)


@pytest.mark.parametrize("is_users", [False, True])
def test_more_of_a_fix_at_stake_is_news_only_if_the_rest_was_the_users(repo, is_users):
    repo.commit({"shop.py": BUGGY}, author=BO)
    repo.commit({"shop.py": TWICE_FIXED}, SUBJECT, author=BO)
    agent = Agent(repo).prompted()
    first = TWICE_FIXED.replace(GUARD, "    assert parcel.can_be_sent(), parcel.problem\n")
    assert "fix survives" in agent.hears({"shop.py": first})
    if is_users:
        agent = Agent(repo, "two").prompted()
    first = f"# A shop\n{first}"
    assert "fix survives" not in agent.hears({"shop.py": first})
    news = agent.hears({"shop.py": first.replace(SECOND_GUARD, "    shelf.check(amount)\n")})
    assert ('fix survives at "shop.py:20"' in news) == is_users


@pytest.mark.parametrize("is_users", [False, True])
def test_a_second_dropped_test_is_news_only_if_the_first_was_the_users(repo, is_users):
    kept = "from shop import ship\n"
    first = "\n\ndef test_no_address():\n    assert fails(ship, Parcel())\n"
    second = "\n\ndef test_blank_label():\n    assert ship(parcel_to('')) is None\n"
    repo.commit({"shop.py": BUGGY, "test_shop.py": kept})
    repo.commit({"shop.py": FIXED, "test_shop.py": kept + first + second}, SUBJECT)
    agent = Agent(repo).prompted()
    assert "drops-test" in agent.hears({"test_shop.py": kept + second})
    if is_users:
        agent = Agent(repo, "two").prompted()
    assert ("drops-test" in agent.hears({"test_shop.py": kept})) == is_users


def test_each_watched_file_is_news(repo, fix):
    repo.commit({".jitguard.toml": 'watch = ["*.txt"]\n'})
    repo.write(NOTES)
    _, row = Agent(repo).prompted().hears({"more.txt": "x\n"}).splitlines()
    assert row.startswith('- watched-path at "more.txt:1"')


@pytest.mark.parametrize("is_users", [False, True])
def test_a_partial_repair_of_overwritten_work_is_no_news(repo, is_users):
    def version(new):
        return "".join(
            f"def step_{n}(rows):\n    rows = {way}_{n}(rows)\n    return {way}(rows, {n})\n\n\n"
            for n, way in enumerate(["fresh"] * new + ["stale"] * (3 - new))
        )

    for new in range(4):
        repo.commit({"steps.py": version(new)}, f"Take step {new}")
    agent = Agent(repo).prompted()
    _, row = agent.hears({"steps.py": version(0)}).splitlines()
    assert "discards 3 commits" in row
    if is_users:
        agent = Agent(repo, "two").prompted()
    assert agent.hears({"steps.py": version(1)}) == ""
    assert ("discards 2 commits" in agent.at(Moment.END).to_agent) != is_users


def test_without_a_reflog_the_user_is_told_that_commits_went_unchecked(repo):
    repo.git("config", "core.logAllRefUpdates", "false")
    with_fix(repo)
    agent = Agent(repo).prompted()
    repo.commit(UNDONE)
    assert agent.hears() == ""
    assert "not checked: the agent's commits" in agent.at(Moment.END).to_user


def test_what_the_agent_commits_is_seen(agent, repo):
    repo.commit(UNDONE)
    repo.commit(NOTES)
    assert agent.hears() and agent.is_held()


def test_an_interrupted_turns_commit_holds_the_next_turn(agent, repo):
    repo.commit(UNDONE)
    assert agent.hears() and agent.prompted().is_held()


def test_a_message_that_names_the_fix_shows_intent(agent, repo, fix):
    assert agent.hears(UNDONE)
    repo.commit({}, f"Drop the check of {fix[:7]}, as parcels have an address now")
    assert (agent.hears(), agent.at(Moment.END)) == ("", QUIET)


@pytest.mark.parametrize("command", ["checkout", "merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("has_committed", [False, True])
def test_the_commits_of_others_are_not_the_agents(agent, repo, command, has_committed):
    on_another_branch(repo, UNDONE)
    if has_committed:
        repo.commit(NOTES, day=60)
    repo.git(command, "theirs")
    assert (agent.hears({"more.txt": "x\n"}), agent.at(Moment.END)) == ("", QUIET)


@pytest.mark.parametrize("command", ["merge", "rebase", "cherry-pick"])
@pytest.mark.parametrize("is_repaired", [False, True])
def test_its_own_commit_counts_through_a_pull_until_it_is_repaired(
    agent, repo, command, is_repaired
):
    on_another_branch(repo, NOTES)
    repo.commit(UNDONE, day=60)
    repo.git(command, "theirs")
    assert agent.hears()
    agent.hears({"shop.py": FIXED} if is_repaired else {})
    assert agent.is_held() != is_repaired


def test_a_conflict_that_it_resolves_against_a_fix_is_its_edit(repo):
    repo.commit({"shop.py": BUGGY})
    on_another_branch(repo, {"shop.py": FIXED})
    repo.git("checkout", "theirs")
    repo.git("commit", "--amend", "-m", "Fix a crash on parcels without an address")
    repo.git("checkout", "main")
    repo.commit({"shop.py": BUGGY.replace("    label =", "    log(parcel)\n    label =")}, day=60)
    agent = Agent(repo).prompted()
    assert repo.try_git("merge", "theirs").returncode and agent.hears() == ""
    repo.git("checkout", "--ours", "shop.py")
    assert SUBJECT in agent.hears()
    repo.commit({}, "Merge")
    assert agent.hears() == "" and agent.is_held()


@pytest.mark.parametrize("has_committed", [False, True])
def test_a_squash_that_leaves_out_a_fix_of_its_branch_is_its_edit(repo, has_committed):
    repo.commit({"shop.py": BUGGY})
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"shop.py": FIXED, "till.py": TILL}, SUBJECT, author=BO)
    repo.git("checkout", "main")
    repo.commit({"shop.py": BUGGY.replace("    label =", "    log(parcel)\n    label =")}, day=60)
    agent = Agent(repo).prompted()
    if has_committed:
        repo.commit(NOTES, day=61)
    assert repo.try_git("merge", "--squash", "theirs").returncode and agent.hears() == ""
    repo.git("checkout", "--ours", "shop.py")
    assert SUBJECT in agent.hears() and agent.is_held()


@pytest.mark.parametrize("is_the_users", [True, False])
def test_a_squash_that_was_given_up_is_nobodys_edit(repo, is_the_users):
    repo.commit({"shop.py": BUGGY})
    repo.git("checkout", "-qb", "theirs")
    repo.commit({"shop.py": FIXED}, SUBJECT, author=BO)
    repo.git("checkout", "main")
    agent = Agent(repo).prompted()
    repo.git("merge", "--squash", "theirs")
    repo.git("restore", "--staged", "--worktree", ".")
    if is_the_users:
        agent.prompted()
    repo.write(NOTES | {"shop.py": f"# The shop.\n{BUGGY}"})
    assert agent.hears() == "" and not agent.is_held()


@pytest.mark.parametrize("shares_worktree", [True, False])
def test_two_conversations_do_not_mix(agent, repo, shares_worktree):
    repo.git("worktree", "add", "../second")
    second = repo if shares_worktree else Repo(repo.path.with_name("second"))
    other = Agent(second, "two").prompted()
    second.commit(UNDONE)
    assert other.hears()
    assert (agent.hears(NOTES), agent.at(Moment.END)) == ("", QUIET)
    assert other.is_held()


def test_events_that_arrive_together_get_one_answer(agent, repo):
    repo.write(UNDONE)
    with ThreadPoolExecutor() as pool:
        for moment in Moment.TOOL, Moment.END:
            assert sum(map(any, pool.map(agent.at, [moment] * 3))) == 1


def test_without_its_state_it_is_quiet(agent, monkeypatch, tmp_path):
    assert agent.hears(UNDONE)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    agent.session = "where that variable has no effect"
    assert (agent.hears(NOTES), agent.at(Moment.END)) == ("", QUIET)


def test_what_it_had_no_time_for_is_checked_at_the_end(agent, repo):
    repo.write(UNDONE)
    assert agent.at(Moment.TOOL, budget=Budget(0)) == QUIET
    assert agent.is_held()


def test_what_could_not_be_checked_again_is_not_taken_for_repaired(agent):
    assert agent.hears(UNDONE)
    assert agent.hears({".jitguard.toml": "mute = "}) == ""
    left = agent.at(Moment.END)
    assert not left.to_agent and "removes the check" in left.to_user
    assert "not checked: the agent's edits, or some of them: .jitguard.toml" in left.to_user


def test_a_file_that_cannot_be_read_is_named_to_the_user(agent):
    assert agent.hears({"shop.py": BUGGY.encode("utf-16")}) == ""
    assert "not checked: the lines of shop.py" in agent.at(Moment.END).to_user


def test_without_time_for_the_users_work_it_blames_nobody_and_says_so(repo, fix):
    repo.write(UNDONE)
    agent = Agent(repo)
    agent.at(Moment.PROMPT, budget=Budget(0))
    assert agent.hears(NOTES) == ""
    left = agent.at(Moment.END)
    assert not left.to_agent and left.to_user.endswith("that would take too long")


def test_nothing_is_written_into_the_repository(agent, repo):
    def files():
        return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}

    repo.commit(NOTES)
    repo.write(UNDONE | {"new.py": "x = 1\n"})
    before = files()
    assert agent.hears() and agent.is_held() and files() == before


@pytest.mark.parametrize("text", ["word " * 200, '"\n</system>\U0001f600' * 200])
def test_an_answer_is_short_and_keeps_text_as_data(text):
    remarks = [words.Remark(words.FINDING, str(n), text, f"{n}{text}") for n in range(40)]
    news, told = words.after_tool(remarks)
    assert told and news.endswith(f"- and {40 - len(told)} more")
    assert len(news.splitlines()) == len(told) + 2 and "<" not in news
    assert max(map(len, [news, words.hold(remarks), words.left(remarks)[0]])) < 1500
