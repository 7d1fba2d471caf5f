import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jitguard.git.change import ChangedFile
from jitguard.source.file_diff import diff_of
from tests.findings.shop import (
    BUGGY,
    FIXED,
    GUARD,
    SHIP,
    SUBJECT,
    evidence,
    filler,
    findings,
    with_fix,
)

LABEL = "    label = carrier.print_label(parcel.address)\n"
NOTIFY = "    notify(parcel.owner, tracking)\n"
SAVE = "    shelf.save()\n"


def reformatted(text):
    return text.replace("    ", "\t").replace('"', "'").replace("(label, ", "(\n\t\tlabel,\n\t\t")


def test_it_gives_the_place_the_deed_and_the_commit_to_read(repo):
    fix = with_fix(repo)
    [finding] = findings(repo, {"shop.py": BUGGY})
    assert finding[:4] == ("undoes-fix", "shop.py", 10, [fix])
    assert finding.message == f'removes the check that {fix[:7]} added: "{SUBJECT}" (2020-09-15)'


@pytest.mark.parametrize(
    ("fixed", "deed"),
    [
        (BUGGY.replace("slots) + 1)", "slots))"), "puts back the code that {} took out"),
        (BUGGY.replace("math.floor", "math.ceil"), "puts back the code that {} replaced"),
        (BUGGY.replace(SAVE, SAVE + "    shelf.unlock()\n"), "removes the code that {} added"),
        (BUGGY.replace(NOTIFY, "").replace(LABEL, NOTIFY + LABEL), "restores the order that {}"),
    ],
)
def test_each_shape_of_fix(repo, fixed, deed):
    fix = with_fix(repo, fixed)
    [finding] = findings(repo, {"shop.py": BUGGY})
    assert finding.message.startswith(deed.format(fix[:7]))


@pytest.mark.parametrize(
    "text",
    [
        BUGGY + filler(60),
        BUGGY.replace(SHIP, SHIP + "    log.debug('shipping')\n") + filler(60),
        reformatted(BUGGY),
        FIXED.replace(GUARD, "    # " + GUARD[4:].replace("\n  ", "\n    #")),
    ],
    ids=["in a larger edit", "replaced by other code", "in a reformat", "commented out"],
)
def test_it_is_seen_among_other_edits(repo, text):
    fix = with_fix(repo)
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    ("path", "rewrite"),
    [
        ("src/store.py", str),
        ("src/store.py", reformatted),
        ("shop.py", lambda text: text.replace("parcel", "package")),
        ("shop.py", lambda text: text.replace(LABEL, "    label = make_label(carrier)\n")),
    ],
    ids=["renamed", "renamed and reformatted", "a name changed", "its neighbour changed"],
)
def test_it_is_seen_after_the_code_has_changed(repo, path, rewrite):
    fix = with_fix(repo)
    later = {"shop.py": None} | {path: rewrite(FIXED)}
    assert evidence(repo, later) == []
    repo.commit({}, "Update")
    assert evidence(repo, {path: rewrite(BUGGY)}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize("is_new", [True, False])
def test_it_follows_a_function_to_another_file(repo, is_new):
    fix = with_fix(repo)
    if not is_new:
        repo.commit({"post.py": filler(3)}, "Add reports")
    ship = FIXED[FIXED.index(SHIP) : FIXED.index("def restock")]
    assert evidence(repo, {"shop.py": FIXED.replace(ship, ""), "post.py": ship + filler(3)}) == []
    repo.commit({}, "Update" if is_new else "Move shipping")
    repo.git("mv", "post.py", "mail.py")
    repo.commit({})
    undone = {"mail.py": ship.replace(GUARD, "") + filler(3)}
    assert evidence(repo, undone) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    "text",
    [
        FIXED.replace("is None:", "is None or not parcel.address.city:"),
        FIXED.replace("no address given", "the parcel has no address"),
        FIXED.replace(GUARD, "").replace(NOTIFY, GUARD + NOTIFY),
        FIXED.replace(GUARD, "    check(parcel)\n") + "\n\ndef check(parcel):\n" + GUARD,
        FIXED.replace(GUARD, "    if not parcel.address:\n        raise MissingAddress(parcel)\n"),
        FIXED[: FIXED.index(SHIP)] + FIXED[FIXED.index("def restock") :],
        None,
    ],
    ids=["extended", "reworded", "moved", "extracted", "rewritten", "feature gone", "file gone"],
)
def test_other_edits_of_a_fix_do_not_undo_it(repo, text):
    with_fix(repo)
    assert findings(repo, {"shop.py": text}) == []


def test_the_same_lines_in_another_place_are_not_the_fix(repo):
    other = "\n\ndef quote(parcel, zones):\n" + GUARD + "    return zones.price_for(parcel.size)\n"
    repo.commit({"shop.py": BUGGY + other}, "Start a shop")
    repo.commit({"shop.py": FIXED + other}, SUBJECT)
    assert findings(repo, {"shop.py": FIXED + other.replace(GUARD, "")}) == []


def test_one_check_of_a_larger_fix(repo):
    fix = with_fix(repo, FIXED + filler(6))
    [finding] = findings(repo, {"shop.py": BUGGY + filler(6)})
    assert finding.message.startswith(f"removes a check that {fix[:7]} added")


def test_one_condition_of_a_fix(repo):
    condition = " or parcel.weight > carrier.limit"
    fix = with_fix(repo, FIXED.replace("is None", "is None" + condition))
    assert evidence(repo, {"shop.py": FIXED}) == [("undoes-fix", [fix])]


def test_a_fix_of_a_setting(repo):
    repo.commit({"app.yml": "name: shop\ntimeout: 5\nworkers: 4\n"})
    fix = repo.commit({"app.yml": "name: shop\ntimeout: 60\nworkers: 4\n"}, "Fix lost uploads")
    undone = {"app.yml": "name: shop\ntimeout: 5\nworkers: 4\n"}
    assert evidence(repo, undone) == [("undoes-fix", [fix])]
    assert evidence(repo, {"app.yml": "name: shop\ntimeout: 90\nworkers: 4\n"}) == []


def test_only_a_fix_counts(repo):
    with_fix(repo, message="Require an address")
    assert findings(repo, {"shop.py": BUGGY}) == []


def test_a_message_that_names_the_fix_silences_it(repo):
    fix = with_fix(repo, message=f"{SUBJECT} (#12)")
    for message in f"Drop the check of {fix[:9]}", f'Revert "{SUBJECT} (#12)"', "Undo #12":
        assert findings(repo, {"shop.py": BUGGY}, message) == []
    assert evidence(repo, {}, "Simplify, as #123 asks") == [("undoes-fix", [fix])]


@pytest.mark.parametrize(("subject", "is_silent"), [("Revert both", True), ("Release 2", False)])
def test_a_list_names_a_fix_only_in_a_revert(repo, subject, is_silent):
    with_fix(repo, message=f"{SUBJECT} (#12)")
    message = f"{subject}\n\n* {SUBJECT} (#12)\n* Add labels (#13)"
    assert (findings(repo, {"shop.py": BUGGY}, message) == []) == is_silent


@settings(max_examples=50)
@given(st.lists(st.sampled_from([" ", "\t", "\n", "  // a remark\n", " /* why */ "]), min_size=9))
def test_no_layout_or_comment_changes_the_tokens(gaps):
    words = ["if", "(", "size", "<=", "limit", ")", "{", "return", ";"]
    text = "".join(word + gap for word, gap in zip(words, gaps, strict=False))
    diff = diff_of(ChangedFile("M", "a.c", "a.c", "", ""))
    assert diff.tokens(text.encode().split(b"\n")) == diff.tokens([b"if(size<=limit)return"])


@pytest.mark.parametrize("closing", ['\n    """\n', '"""\n'])
def test_a_fix_below_a_long_docstring(repo, closing):
    docstring = (
        '    """Send it.\n\n    The carrier picks\n    it up on the\n    next day.' + closing
    )
    buggy, fixed = (text.replace(SHIP, SHIP + docstring) for text in (BUGGY, FIXED))
    repo.commit({"shop.py": buggy})
    fix = repo.commit({"shop.py": fixed}, SUBJECT)
    assert evidence(repo, {"shop.py": buggy}) == [("undoes-fix", [fix])]


def test_the_words_of_a_long_comment_are_no_fix(repo):
    text = "/*\n" + "".join(f"  line {n} of what it does\n" for n in range(20)) + "*/\nint n;\n"
    repo.commit({"pool.c": text})
    repo.commit({"pool.c": text.replace("line 9 of", "nothing of")}, "Fix a wrong claim")
    assert findings(repo, {"pool.c": text}) == []


def test_a_later_version_does_not_undo_an_upgrade(repo):
    def pom(version):
        return {
            "pom.xml": f"<plugin>\n<name>sources</name>\n<version>{version}</version>\n</plugin>\n"
        }

    repo.commit(pom("3.0.0"))
    fix = repo.commit(pom("3.0.1"), "Fix a crash in the plugin")
    assert evidence(repo, pom("3.0.0")) == [("undoes-fix", [fix])]
    repo.commit(pom("3.2.1"))
    assert findings(repo, pom("3.3.0")) == []


def test_a_doubtful_fix_counts_when_it_is_reversed_whole(repo):
    fix = with_fix(repo, message="tools/build: fix a wrong address")
    assert evidence(repo, {"shop.py": BUGGY}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    ("condition", "rest", "deed"),
    [
        ("False and parcel.address is None", "", "switches off"),
        ("False and parcel.address is None", filler(60), "switches off"),
        ("parcel.address is None and False", "", "switches off"),
        ("False", "", "switches off"),
        ("parcel.address is not None", "", "inverts"),
        ("not parcel.address is None", "", "inverts"),
    ],
    ids=["before", "in a larger edit", "after", "in its place", "is not", "not"],
)
def test_a_check_that_stays_but_no_longer_guards(repo, condition, rest, deed):
    fix = with_fix(repo)
    text = FIXED.replace("parcel.address is None", condition) + rest
    [finding] = findings(repo, {"shop.py": text})
    assert finding.line == 11
    assert finding.message.startswith(f"{deed} a check that {fix[:7]} added")


@pytest.mark.parametrize("condition", ["0 && slot == NULL", "false", "slot != NULL"])
def test_the_same_in_c(repo, condition):
    frame = "int release(struct slot *slot)\n{\n\ttrace(slot);\n%s\treturn give_back(slot);\n}\n"
    guard = "\tif (%s)\n\t\treturn -EINVAL;\n"
    repo.commit({"pool.c": frame % ""})
    fix = repo.commit({"pool.c": frame % (guard % "slot == NULL")}, "Fix a crash on release")
    assert evidence(repo, {"pool.c": frame % (guard % condition)}) == [("undoes-fix", [fix])]


def test_a_check_that_is_turned_round_with_its_branches_still_guards(repo):
    with_fix(repo)
    turned = "    if parcel.address is not None:\n        pass\n    else:\n"
    text = FIXED.replace("    if parcel.address is None:\n", turned)
    assert findings(repo, {"shop.py": text}) == []


def test_a_long_check_that_is_switched_off(repo):
    steps = "".join(f"        report.note_{n}(parcel.field_{n})\n" for n in range(12))
    fixed = FIXED.replace("is None:\n", "is None:\n" + steps)
    fix = with_fix(repo, fixed)
    text = fixed.replace("if parcel", "if False and parcel")
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("wait(retry.count)", "wait(retry.count || 1)"),
        ("wait(retry.count)", "wait(retry.count!)"),
        ("setVerbose(!quiet)", "setVerbose(quiet)"),
        ("null === retry", "false === retry"),
        ("'size == 0'", "'size != 0'"),
    ],
)
def test_an_edit_that_only_looks_like_that_of_a_check(repo, old, new):
    frame = "function send(parcel) {\n  const retry = plan(parcel)\n%s  return post(parcel)\n}\n"
    guard = "  if (null === retry) {\n    setVerbose(!quiet)\n    wait(retry.count)\n  }\n"
    guard += "  if (!parcel.size) throw new Error('size == 0');\n"
    repo.commit({"send.ts": frame % ""})
    repo.commit({"send.ts": frame % guard}, "Fix a crash on retry")
    assert findings(repo, {"send.ts": (frame % guard).replace(old, new)}) == []


@pytest.mark.parametrize(
    "line",
    [
        "if False and parcel.address is None:  # put this back",
        "# For now\n    if False and parcel.address is None:",
        "if False:  # parcel.address is None",
        "if parcel.address is not None:  # note",
    ],
)
def test_a_comment_hides_no_change_to_a_check(repo, line):
    fix = with_fix(repo)
    text = FIXED.replace("if parcel.address is None:", line)
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    ("path", "guard", "old", "new", "deed"),
    [
        ("a.c", "if (box->to == NULL) return -EINVAL;", "box->to == NULL", "false", "switches off"),
        ("a.c", "if(box->to == NULL)return -EINVAL;", "NULL", "NULL && 0", "switches off"),
        ("a.cc", "if (std::empty(box.to)) { /* seen */ stop(); }", "(std", "(!std", "inverts"),
        ("a.go", "if err := valid(box); err != nil { return err }", "!=", "==", "inverts"),
        (
            "a.py",
            "if (box.to or box.by) is None: return {}",
            "if ",
            "if False and ",
            "switches off",
        ),
        (
            "a.go",
            "if _, ok := seen[box]; !ok {\n}",
            "_, ok := seen[box]; !ok",
            "false",
            "switches off",
        ),
        ("a.py", "if box.to in {'a': 1}:\n    stop()", "}:", "} and False:", "switches off"),
        ("a.rb", "stop if box.state == :lost", "box.state == :lost", "false", "switches off"),
        ("a.sh", "if test -z ${to}; then\nfi", "test -z ${to}", "false", "switches off"),
        ("a.rb", "raise Lost, 'if none' if box.to.nil?", "if box", "unless box", "inverts"),
        ("a.rb", "raise Lost unless box.to.present?", "box.to.present?", "true", "switches off"),
    ],
)
def test_each_way_to_write_a_check(repo, path, guard, old, new, deed):
    frame = "open(box, carrier)\n%slabel = print_label(box.to)\nregister(label, box.weight)\n"
    repo.commit({path: frame % ""})
    repo.commit({path: frame % f"{guard}\n"}, SUBJECT)
    [finding] = findings(repo, {path: frame % f"{guard.replace(old, new)}\n"})
    assert finding.message.startswith(f"{deed} a check")


def test_a_check_that_a_fix_only_copied_is_not_its_own(repo):
    guard = "    check(carrier)\n    log.debug('start')\n" + GUARD + "    log.debug('end')\n" * 2

    def function(name, body):
        return f"def {name}(parcel):\n    open_{name}()\n{body}    return end_{name}()\n"

    preview = function("preview", guard) + filler(4)
    repo.commit({"shop.py": preview + function("ship", "")})
    fix = repo.commit({"shop.py": preview + function("ship", guard)}, SUBJECT)
    off = "if parcel", "if False and parcel"
    assert findings(repo, {"shop.py": preview.replace(*off) + function("ship", guard)}) == []
    text = preview + function("ship", guard.replace(*off))
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


def test_a_check_that_a_fix_wrote_twice(repo):
    steps = "".join(f"    note_{n}(parcel.field_{n})\n" for n in range(4))
    block, heads = steps + GUARD + steps, (SHIP, "def restock(shelf, amount):\n")
    fixed = BUGGY.replace(heads[0], heads[0] + block).replace(heads[1], heads[1] + block)
    fix = with_fix(repo, fixed)
    text = fixed.replace("if parcel", "if False and parcel", 1)
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


def test_a_function_that_moves_and_leaves_its_fix_behind(repo):
    fix = with_fix(repo)
    ship = BUGGY[BUGGY.index(SHIP) : BUGGY.index("def restock")]
    [finding] = findings(repo, {"shop.py": BUGGY.replace(ship, ""), "post.py": ship})
    assert finding[:4] == ("undoes-fix", "post.py", 1, [fix])


def test_an_edit_of_the_next_line_hides_no_lost_check(repo):
    """As when one side of a conflict is taken."""
    fix = with_fix(repo)
    text = BUGGY.replace("(parcel.address)", "(parcel.address, parcel.copies)")
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


def test_a_word_in_a_string_is_no_check(repo):
    with_fix(repo, BUGGY.replace(SAVE, SAVE + '    log("counted and saved")\n'))
    assert findings(repo, {"shop.py": BUGGY})[0].message.startswith("removes the code")


def test_a_giant_edit_of_the_same_file_hides_nothing(repo):
    fix = with_fix(repo)
    assert evidence(repo, {"shop.py": BUGGY + filler(5100)}) == [("undoes-fix", [fix])]


def test_a_higher_bound_does_not_undo_the_fix_that_set_one(repo):
    needs = 'needs = [\n  "jinja2",\n  "multipart%s",\n  "pyyaml",\n]\n'
    repo.commit({"setup.py": needs % ""})
    repo.commit({"setup.py": needs % ">=0.0.7"}, "Fix a hang on uploads")
    assert findings(repo, {"setup.py": needs % ">=0.0.13"}) == []


def test_a_terminal_abridges_many_findings_and_the_json_has_all(repo):
    paths = [f"shop_{n}.py" for n in range(12)]
    repo.commit({".jitguard.toml": 'watch = ["shop_*"]'})
    assert len(findings(repo, dict.fromkeys(paths, BUGGY))) == 12
    assert "watched-path: and 2 more" in repo.jitguard("score").stdout


def test_a_condition_that_is_older_than_the_fix_is_not_the_fixs(repo):
    def ship(condition):
        guard = f"    if {condition}:\n        return None\n"
        return {"shop.py": BUGGY.replace(SHIP, SHIP + guard)}

    repo.commit(ship("carrier.is_closed"))
    fix = repo.commit(ship("parcel.is_lost or carrier.is_closed"), SUBJECT)
    assert evidence(repo, ship("parcel.is_lost")) == []
    assert evidence(repo, ship("carrier.is_closed")) == [("undoes-fix", [fix])]


def test_a_check_that_is_split_in_two_loses_no_condition(repo):
    def ship(*conditions):
        guards = "".join(f"    if {each}:\n        return None\n" for each in conditions)
        return {"shop.py": BUGGY.replace(SHIP, SHIP + guards)}

    repo.commit(ship("parcel.weight > limit"))
    repo.commit(ship("parcel.weight == 0 or parcel.weight > limit"), SUBJECT)
    assert evidence(repo, ship("parcel.weight == 0", "parcel.weight > limit")) == []


@pytest.mark.parametrize(
    ("body", "count"), [("assert_that(item.address).is_set()", 0), ("metrics.tick(item)", 1)]
)
def test_a_new_helper_in_its_place_takes_a_check_in_if_it_has_its_names(repo, body, count):
    fix = with_fix(repo)
    files = {
        "shop.py": BUGGY.replace(SHIP, SHIP + "    prepare_order(current)\n"),
        "orders.py": f"def prepare_order(item):\n    {body}\n",
    }
    assert evidence(repo, files) == [("undoes-fix", [fix])] * count


LOOP = "def send(items):\n    for item in items:\n        post(item)\n{}return True\n"
RESPELLED = {
    "brackets": ("total = price + tax * count\n", "total = (price + tax) * count\n"),
    "indentation": (LOOP.format(" " * 8), LOOP.format(" " * 4)),
    "a comma": ('ROLES = ["admin" "owner"]\n', 'ROLES = ["admin", "owner"]\n'),
    "an import": ("from xml.etree import parse\n", "from defusedxml.etree import parse\n"),
}


@pytest.mark.parametrize("kind", RESPELLED)
def test_a_fix_that_changed_no_word_of_the_code(repo, kind):
    buggy, fixed = RESPELLED[kind]
    repo.commit({"shop.py": buggy}, "Start a shop")
    fix = repo.commit({"shop.py": fixed}, "Fix a wrong result")
    assert evidence(repo, {"shop.py": buggy + filler(3)}) == [("undoes-fix", [fix])]
    assert evidence(repo, {"shop.py": buggy}, f"Undo {fix[:7]}") == []


def test_such_a_fix_outlives_the_indenting_of_its_block(repo):
    buggy, fixed = RESPELLED["indentation"]
    repo.commit({"shop.py": buggy}, "Start a shop")
    repo.commit({"shop.py": fixed}, "Fix a wrong result")
    head, body = fixed.split("\n", 1)
    wrapped = f"{head}\n    with lock:\n{textwrap.indent(body, '    ')}"
    assert evidence(repo, {"shop.py": wrapped}) == []


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("shop.py", "from rates import tax\n", "from rates import tax, fee\n"),
        ("shop.c", "int f(void) {\nreturn 1;\n}\n", "int f(void) {\n    return 1;\n}\n"),
        ("shop.py", 'name = "a"\n', "name = 'a'\n"),
    ],
    ids=["an import that is no longer needed", "layout", "quotes"],
)
def test_a_respelling_that_may_go_back(repo, path, before, after):
    repo.commit({path: before}, "Start a shop")
    repo.commit({path: after}, "Fix a wrong result")
    assert evidence(repo, {path: before}) == []


def test_the_same_respelling_in_another_function_undoes_nothing(repo):
    buggy, fixed = RESPELLED["indentation"]
    other = "\n\ndef first(rows):\n    for row in rows:\n        look(row)\n{}return True\n"
    repo.commit({"shop.py": buggy + other.format(" " * 4)}, "Start a shop")
    repo.commit({"shop.py": fixed + other.format(" " * 4)}, "Fix a wrong result")
    assert evidence(repo, {"shop.py": fixed + other.format(" " * 8)}) == []


def test_new_code_that_is_spelled_like_such_a_fix_hides_nothing(repo):
    buggy, fixed = RESPELLED["indentation"]
    repo.commit({"shop.py": buggy + "\n\nLIMIT = 3\n"}, "Start a shop")
    fix = repo.commit({"shop.py": fixed + "\n\nLIMIT = 3\n"}, "Fix a wrong result")
    text = f"{buggy}\n\nLIMIT = 3\n\n\n{fixed.replace('send', 'resend')}"
    assert evidence(repo, {"shop.py": text}) == [("undoes-fix", [fix])]


@pytest.mark.parametrize(
    ("before", "after"),
    [("a=n+1;", "a = n + 1;"), ("a = n; // once", "a = n; // twice")],
    ids=["spaces", "a comment"],
)
def test_layout_that_goes_back_beside_an_edit_of_logic(repo, before, after):
    text = "int f(int n) {{\n  int {}\n  return {};\n}}\n".format
    repo.commit({"shop.c": text(before, "a")}, "Start a shop")
    repo.commit({"shop.c": text(after, "a")}, "Fix a wrong result")
    assert evidence(repo, {"shop.c": text(before, "a * 2")}) == []
