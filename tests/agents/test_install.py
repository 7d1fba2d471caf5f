"""The settings that `install --agent` writes, and the commands in them as each client runs them."""

import json
import os
import sys
from pathlib import Path

import pytest

from jitguard.agents.clients import CLIENTS, Moment
from jitguard.agents.installing import UnfaithfulError, install_agent, uninstall_agent
from jitguard.git.repository import Repository
from tests.findings.shop import BUGGY, FIXED, with_fix
from tests.repos import run

RECORDED = Path(__file__).with_name("recorded")  # by benchmarks/conversations.py
each_client = pytest.mark.parametrize("name", CLIENTS)


def install(repo, name):
    install_agent(Repository(repo.path), name)
    return repo.path / CLIENTS[name].file


def command_for(repo, name, event):
    [entry] = json.loads((repo.path / CLIENTS[name].file).read_text())["hooks"][event]
    return ["sh", "-c", entry.get("bash") or entry["hooks"][0]["command"]]


def replay(repo, name, story):
    """The answers that are not empty."""
    with_fix(repo)
    install(repo, name)
    answers = []
    for record in json.loads((RECORDED / f"{name}.json").read_text())[story]:
        wanted = FIXED if record["has_guard"] else BUGGY
        if (repo.path / "shop.py").read_text() != wanted:
            repo.write({"shop.py": wanted})
        given = json.dumps(record["input"] | {"cwd": str(repo.path)})
        result = run(command_for(repo, name, record["event"]), repo.path, input=given)
        answers += [json.loads(result.stdout)] if result.stdout else []
    return answers


@pytest.mark.posix
@each_client
@pytest.mark.parametrize("story", ["repaired", "left"])
def test_a_recorded_conversation(repo, jitguard_on_the_path, name, story):
    news, hold, *left = replay(repo, name, story)
    context = news if name == "copilot" else news["hookSpecificOutput"]
    assert "undoes-fix" in context["additionalContext"]
    assert "undoes-fix" in hold.pop("reason")
    assert hold == {"decision": "deny" if name == "gemini" else "block"}
    messages = [each["message" if name == "copilot" else "systemMessage"] for each in left]
    assert ["removes the check" in each for each in messages] == [True] * (story == "left")


@pytest.mark.parametrize(
    "given", ["", "[", "[]", '{"cwd": 1, "session_id": "a"}', '{"cwd": "..", "session_id": "a"}']
)
def test_bad_input_or_no_repository_lets_the_agent_go_on(repo, given):
    result = repo.jitguard("hook", "--agent", "claude", "Stop", input=given)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_tool_that_changed_nothing_loads_little_and_an_edit_loads_no_model(repo):
    def imports(event):
        given = json.dumps({"cwd": str(repo.path), "session_id": "a"})
        env = {"PYTHONPROFILEIMPORTTIME": "1"}
        listing = repo.jitguard("hook", "--agent", "claude", event, input=given, env=env).stderr
        return {"numpy", "click", "rich", "onnxruntime"}.intersection(listing.split())

    with_fix(repo)
    assert imports("UserPromptSubmit") == set()
    repo.write({"shop.py": BUGGY})
    assert [imports("PostToolUse"), imports("PostToolUse")] == [{"numpy"}, set()]


@pytest.mark.posix
@each_client
def test_what_a_team_commits_has_no_path_and_disturbs_nobody(repo, name):
    path = install(repo, name)
    assert (os.path.dirname(sys.executable) in path.read_text()) == (name == "claude")
    repo.git("add", "-A")
    assert repo.git("ls-files") == ("" if name == "claude" else CLIENTS[name].file)
    repo.git("add", "-f", path)
    assert os.path.dirname(sys.executable) not in install(repo, name).read_text()
    for event in CLIENTS[name].events:
        _, *arguments = command_for(repo, name, event)
        result = run(["/bin/sh", *arguments], repo.path, {"PATH": str(repo.path)}, input="{}")
        assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


@each_client
@pytest.mark.parametrize(("indent", "line_end"), [(2, "\n"), ("\t", "\r\n")])
def test_the_users_settings_stay(repo, name, indent, line_end):
    client = CLIENTS[name]
    event = next(each for each, moment in client.events.items() if moment is Moment.TOOL)
    hooks = {"disabled": ["lint"], "Other": [], event: [client.entry(event, "jitguard score")]}
    settings = {"version": 1, "hooks": hooks, "name": "Zoë", "share": 0.1}
    text = json.dumps(settings, indent=indent, ensure_ascii=False) + "\n"
    repo.write({client.file: text.replace("\n", line_end)})
    before = (repo.path / client.file).read_bytes()
    path = install(repo, name)
    once = path.read_bytes()
    assert once.count(b"--agent") == len(client.events) and b"jitguard score" in once
    assert install(repo, name).read_bytes() == once
    assert uninstall_agent(Repository(repo.path), name) and path.read_bytes() == before
    assert not uninstall_agent(Repository(repo.path), name)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff{\r\n    "allow": ["a", "b"],\r\n\r\n    "name": "Zo\\u00eb, \\ud800"\r\n}',
        '{"a":1e999,"b\\"":0.1234567890123456789,"hooks":{"AfterTool":[{"x":[1,2]},"y"]}}',
        ' { "hooks" : { "Other": [ ] }, "a": NaN }\n\n',
    ],
)
def test_the_spelling_and_layout_of_the_users_settings_stay(repo, text):
    repo.write({".gemini/settings.json": text})
    once = install(repo, "gemini").read_bytes()
    assert set(json.loads(once)["hooks"]) >= set(CLIENTS["gemini"].events)
    letters = iter(once.decode())
    assert all(letter in letters for letter in text)  # it only inserts
    uninstall_agent(Repository(repo.path), "gemini")
    assert (repo.path / ".gemini/settings.json").read_bytes() == text.encode()


def test_an_entry_of_ours_that_the_user_tuned_stays(repo):
    path = install(repo, "codex")
    tuned = path.read_text().replace('"type"', '"timeout": 9, "type"')
    path.write_text(tuned)
    assert install(repo, "codex").read_text() == tuned


def test_a_personal_file_that_git_would_add_all_the_same_gets_no_path(repo):
    repo.write({".gitignore": "!.claude/**\n"})
    assert os.path.dirname(sys.executable) not in install(repo, "claude").read_text()


@pytest.mark.posix
def test_a_read_only_file_stays(repo):
    repo.write({".codex/hooks.json": "{}"})
    (repo.path / ".codex/hooks.json").chmod(0o444)
    with pytest.raises(UnfaithfulError, match="read-only"):
        install(repo, "codex")


def test_a_hook_that_the_user_put_beside_ours_stays(repo):
    path, theirs = install(repo, "codex"), {"type": "command", "command": "make lint"}
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    path.write_text(json.dumps(settings))
    assert install(repo, "codex").read_text().count("--agent") == 3
    uninstall_agent(Repository(repo.path), "codex")
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [{"hooks": [theirs]}]}}


@pytest.mark.parametrize(
    "content",
    [
        *(b"// mine\n{}", b'{"a": 1, "a": 2}', b'{"a": 1,}', b"\xff"),
        *(b"[]", b'{"hooks": []}', b'{"hooks": {"AfterTool": "x"}}', b'{"hooks": null}'),
    ],
)
def test_a_file_that_cannot_be_rewritten_faithfully_stays(repo, content):
    repo.write({".gemini/settings.json": content})
    with pytest.raises(UnfaithfulError, match="stays as it is"):
        install(repo, "gemini")
    assert (repo.path / ".gemini/settings.json").read_bytes() == content


@pytest.mark.posix
def test_a_link_out_of_the_repository_is_not_followed(repo, tmp_path):
    (repo.path / ".codex").symlink_to(tmp_path)
    with pytest.raises(UnfaithfulError, match="leads out of the repository"):
        install(repo, "codex")


def test_the_commands(repo):
    with_fix(repo)
    repo.write({".gemini/settings.json": "// mine\n{}"})
    refused = repo.jitguard("install", "--agent", "gemini")
    assert refused.returncode == 2 and "Add the lines above" in refused.stderr
    assert set(json.loads(refused.stdout)["hooks"]) == set(CLIENTS["gemini"].events)
    ours, gits = repo.path / CLIENTS["copilot"].file, repo.path / ".git/hooks/pre-commit"
    repo.jitguard("install", "--agent", "copilot")
    assert (ours.exists(), gits.exists()) == (True, False)
    repo.jitguard("install")
    repo.jitguard("uninstall", "--agent", "copilot")
    assert (ours.exists(), gits.exists()) == (False, True)
