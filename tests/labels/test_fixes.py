import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jitguard.errors import JitguardError
from jitguard.git.repository import Repository
from jitguard.labels import tracker
from jitguard.labels.fixes import find_fixes, link
from jitguard.labels.log import Commit
from jitguard.labels.tracker import read_fixed_bugs
from jitguard.settings import Settings

JIRA = """Summary,Issue key,Issue id,Issue Type,Status,Resolution,Description
"Pool hangs, sometimes",PROJ-1,9001,Bug,Closed,Fixed,"First line
second line"
Tables,PROJ-2,9002,New Feature,Closed,Fixed,
Slow,PROJ-3,9003,Bug,Open,,
Odd,PROJ-4,9004,Bug,Resolved,Won't Fix,
Leak,PROJ-5,9005,Bug,Deployed,Done,
Again,PROJ-6,9006,Bug,Reopened,Fixed,
"""
BUGZILLA = """"Bug ID","Product","Status","Resolution","Severity","Summary"
1,"Core","RESOLVED","FIXED","major","Pool hangs"
2,"Core","VERIFIED","FIXED","enhancement","Tables"
3,"Core","NEW"," ---","normal","Slow"
4,"Core","RESOLVED","DUPLICATE","normal","Odd"
5,"Core","VERIFIED","FIXED","normal","Leak"
"""
AZURE = """ID,Work Item Type,Title,State,Reason,Tags
1,Bug,Pool hangs,Closed,Fixed and verified,
2,User Story,Tables,Closed,Acceptance tests pass,bug
3,Bug,Slow,Active,Approved,
4,Bug,Odd,Closed,As Designed,
5,Issue,Leak,Done,Moved to state Done,"pool; bug"
6,Task,Tidy,Closed,Completed,
"""
GITLAB = """Title,Issue ID,State,Labels
Pool hangs,1,Closed,"pool,type::bug"
Tables,2,Closed,"type::feature,crash"
Slow,3,Open,bug
Odd,4,Closed,"bug,won't fix"
Leak,5,Closed,bug
Tidy,6,Closed,
Send dumps,7,Closed,crash reporting
"""
GITLAB_WORK_ITEMS = """ID,IID,Title,Type,State,Status,Labels
901,1,Pool hangs,Issue,Closed,Done,bug
902,2,Tables,Task,Closed,Done,bug
904,4,Odd,Issue,Closed,Duplicate,bug
905,5,Leak,Issue,Closed,,bug
"""
LINEAR = """ID,Team,Title,Status,Labels,Completed,Canceled
ENG-1,Core,Pool hangs,Done,"Bug, Pool",2024-05-01,
ENG-2,Core,Tables,Done,Feature,2024-05-01,
ENG-3,Core,Slow,In Progress,Bug,,
ENG-4,Core,Odd,Closed,Bug,,2024-05-01
ENG-5,Core,Leak,Shipped,Bug,2024-05-01,
"""
BUG = {"state": "closed", "labels": [{"name": "bug"}], "type": None}
GITHUB_REST = [
    BUG | {"id": 901, "number": 1, "state_reason": "completed"},
    BUG | {"number": 2, "type": {"name": "Feature"}},
    BUG | {"number": 3, "pull_request": {"merged_at": None}},
    BUG | {"number": 4, "state_reason": "not_planned"},
    BUG | {"number": 5, "labels": [], "type": {"name": "Bug"}},
]
GITLAB_REST = [
    {"id": 901, "iid": 1, "state": "closed", "labels": ["bug"], "type": "ISSUE"},
    {"iid": 2, "state": "closed", "labels": ["feature"], "type": "ISSUE"},
    {"iid": 3, "state": "opened", "labels": ["bug"]},
    {"iid": 4, "state": "closed", "labels": ["bug"], "_links": {"closed_as_duplicate_of": "1"}},
    {"iid": 5, "state": "closed", "labels": ["bug"], "_links": {"closed_as_duplicate_of": None}},
]
GITHUB = [
    {"number": 1, "state": "CLOSED", "stateReason": "COMPLETED", "labels": [{"name": "kind/bug"}]},
    {"number": 2, "state": "CLOSED", "stateReason": "COMPLETED", "labels": [{"name": "debug"}]},
    {"number": 3, "state": "OPEN", "stateReason": "", "labels": [{"name": "bug"}]},
    {"number": 4, "state": "CLOSED", "stateReason": "NOT_PLANNED", "labels": [{"name": "bug"}]},
    {"number": 5, "state": "CLOSED", "stateReason": "", "labels": [], "issueType": {"name": "Bug"}},
]


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "bugs"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_fixed_bugs([path])[0]

    return read


@pytest.mark.parametrize(
    "save",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "Our bugs\n\n" + text + ",,,\n\nGenerated on Monday\n",
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        str.lower,
        lambda text: text.encode("utf-16"),
    ],
)
def test_only_closed_fixed_bugs_of_an_export_count(read, save):
    assert read(save(JIRA)) == ["PROJ-1", "PROJ-5"]
    assert read(save(BUGZILLA)) == ["1", "5"]
    assert read(save(AZURE)) == ["1", "5"]
    assert read(save(GITLAB)) == ["1", "5"]
    assert read(save(GITLAB_WORK_ITEMS)) == ["1", "5"]
    assert read(save(LINEAR)) == ["ENG-1", "ENG-5"]


@pytest.mark.parametrize("words", ["Task", "Feature request", "Open", "Bug"])
@pytest.mark.parametrize("column", ["Description", "Cycle Name"])
def test_no_cell_changes_what_its_column_is(read, column, words):
    header, *rows = LINEAR.splitlines()
    export = [f"{header},{column}", f"{rows[0]},Bug", *(f"{row},{words}" for row in rows[1:])]
    assert read("\n".join(export)) == ["ENG-1", "ENG-5"]


def test_a_selection_needs_neither_types_nor_states(read):
    assert read("ID,Title,Assignee,Unused\n1,Task,Ada,\n2,Open,,\n") == ["1", "2"]
    assert read("ID,Status,Sprint\n1,Done,Task\n2,Open,\n") == ["1"]
    assert read("commit,when\nabcdef12,today\n") == ["ABCDEF12"]


def test_full_width_letters(read):
    wide = "".join(chr(ord(letter) + 0xFEE0) for letter in "Bug")
    assert read(f"ID,Type\n1,{wide}\n2,Task\n") == ["1"]


def test_json_with_text_around_it_is_refused_as_json(tmp_path):
    (tmp_path / "bugs.json").write_text('// Ours\n[{"number": 1}]')
    with pytest.raises(JitguardError, match=r"not valid JSON.*line 1"):
        read_fixed_bugs([tmp_path / "bugs.json"])


def test_labels_do_not_speak_for_a_jira_issue(read):
    assert read("Issue key,Labels\nPROJ-1,ui\n") == ["PROJ-1"]


@pytest.mark.parametrize(
    "save",
    [
        json.dumps,
        lambda issues: json.dumps(issues).encode("utf-16"),
        lambda issues: json.dumps(issues[:2]) + json.dumps(issues[2:]),
        lambda issues: json.dumps([issues[:2], issues[2:]]),
        lambda issues: json.dumps({"total_count": 6, "items": issues}),
        lambda issues: "\n".join(map(json.dumps, issues)),
    ],
)
def test_rest_answers_in_pages(read, save):
    assert read(save(GITHUB_REST)) == ["1", "5"]
    assert read(save(GITLAB_REST)) == ["1", "5"]


def test_the_pages_of_an_export_add_up(tmp_path):
    header, *rows = AZURE.splitlines(keepends=True)
    paths = []
    for number, page in enumerate([rows[:2], rows[1:4], [], rows[4:], rows[:1]]):
        paths.append(tmp_path / f"{number}.csv")
        paths[-1].write_text(header + "".join(page))
    assert read_fixed_bugs(paths) == (["1", "5"], 4)


KEYS = st.sampled_from("number iid state labels type pull_request _links items name".split())
VALUES = st.recursive(
    st.none() | st.integers(0, 9) | st.sampled_from(["bug", "closed", "\n"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.lists(VALUES, max_size=3))
def test_any_json_is_read_or_refused_in_one_line(read, entries):
    try:
        assert all(name.isdigit() for name in read(json.dumps(entries)))
    except JitguardError as error:
        assert "\n" not in str(error)


def test_github_issues(read):
    assert read(json.dumps(GITHUB)) == ["1", "5"]
    assert read('\ufeff[{"number": 7}, {"url": "https://github.com/a/b/issues/8"}]') == ["7", "8"]


def test_a_plain_list(read):
    text = "\ufeff# ours\r\nproj-1, PROJ-2\r\n\r\n #3 # urgent\r\nabcdef12 Fix 2 things\r\nPROJ-1"
    assert read(text) == ["PROJ-1", "PROJ-2", "3", "ABCDEF12"]


def test_a_commit_column_comes_before_a_key(read):
    assert read("project,issue_key,commit_id\nP,P-1,abcdef12\n") == ["ABCDEF12"]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("", "no hash"),
        ("PROJ-1\nwhat is this\n", "line 2"),
        ("Issue key,Status\nPROJ-1,Open\n", "no closed, fixed bug.*PROJ-1, has status 'Open'"),
        ("Issue key,Status\nPROJ-1,Done\n???,Done\n", "row 3"),
        ("ID,Type,Stage\n1,Bug,Open\n2,Bug,Done\n", "no column 'Status'.*remove 'stage'"),
        ("ID,Type,Zustand\n1,Bug,Offen\n", "no column 'Status'.*remove 'zustand'"),
        ("ID,Labels,Completed\n1,Bug,\n2,Bug,2024-05-01\n", "no column 'Status'"),
        ("ID,Art,State\n1,Bug,Done\n2,User Story,Done\n", "no column 'Type'.*'art'"),
        ("Summary,Status\nHangs,Done\n", "no column"),
        ('[{"number": 1}', "not valid JSON"),
        ('[{"number": 1}, {"title": "Hangs"}]', "entry 2: .*Hangs.*gh issue list"),
        (b"PK\3\4\24\0", "not a text file"),
        ("ID,Work Item Type\n7,Task\n", "7, has type 'Task'"),
        ("Issue ID,Labels\n7,ui\n", "7, has no label such as 'bug'"),
        ('[{"id": 7, "rev": 2, "fields": {}, "url": "https://a.example/7"}]', "Azure Boards"),
        ('{"startAt": 0, "issues": [{"key": "PROJ-1"}]}', "Jira"),
        ('[{"identifier": "ENG-7", "number": 7}]', "Linear"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(read, content, complaint):
    with pytest.raises(JitguardError, match=complaint):
        read(content)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(tracker, "SIZE_LIMIT", 10)
    with pytest.raises(JitguardError, match="limit"):
        read(JIRA)


@pytest.mark.parametrize(
    ("name", "message", "links"),
    [
        ("PROJ-1", "[proj-1] Keep the lock", True),
        ("PROJ-1", "PROJ 1: Keep the lock", True),
        ("PROJ-1", "Keep the lock\n\nFor PROJ-1.", True),
        ("PROJ-1", "PROJ-2: Keep the lock\n\nFixes PROJ-3, PROJ-1", True),
        ("PROJ-1", "PROJ-12: Keep the lock", False),
        ("PROJ-1", "SUBPROJ-1: Keep the lock", False),
        ("PROJ-1", "PROJ-2: Keep the lock\n\nPROJ-1 took it away.", False),
        ("PROJ-1", 'Revert "PROJ-1: Keep the lock"', False),
        ("7", "Bug 7 - Keep the lock", True),
        ("7", "Keep the lock (#9)\n\nCloses #7", True),
        ("7", "Keep the lock\n\nFixes https://github.com/a/b/issues/7", True),
        ("7", "Keep the lock for AB#7", True),
        ("7", "Merged PR 9: Keep the lock\n\nRelated work items: #6, #7", True),
        ("7", "Merged PR 7: Keep the lock", False),
        ("7", "Keep 7 locks (#70)", False),
        ("7", "Work around other/project#7", False),
    ],
)
def test_links(name, message, links):
    assert link([name], [Commit("c", [], 0, message)]) == ({name: {"c"}} if links else {})


def test_a_merge_or_a_passing_mention_links_only_for_want_of_better():
    own = Commit("own", ["a"], 0, "Keep the lock\n\nFixes #7")
    merge = Commit("merge", ["a", "b"], 0, "Merge pull request #8\n\nFixes #7")
    passing = Commit("passing", ["a"], 0, "Tidy\n\nLeft over from #7")
    assert link(["7"], [passing, merge, own]) == {"7": {"own"}}
    assert link(["7"], [passing, merge]) == {"7": {"merge"}}


def test_fixes_by_message_by_pattern_and_by_file(repo, tmp_path):
    worded = repo.commit({}, "Fix the crash")
    keyed = repo.commit({}, "PROJ-1: Keep the lock")
    repository, listing = Repository(repo.path), tmp_path / "bugs.txt"
    assert list(find_fixes(repository, Settings())) == [worded]
    assert list(find_fixes(repository, Settings(fix_pattern="^PROJ-"))) == [keyed]
    listing.write_text(f"PROJ-1\nPROJ-2\n{worded[:9]}\n")
    found = find_fixes(repository, Settings(), [listing])
    assert (found.commits, found.linked, found.listed) == ([keyed, worded], 2, 3)
    listing.write_text(JIRA)
    assert find_fixes(repository, Settings(), [listing]).summary == (
        "linked 1 of 2 listed fixes to 1 commit; left out 4 open, unfixed or not a bug"
    )
