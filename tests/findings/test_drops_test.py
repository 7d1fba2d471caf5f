import pytest

from tests.findings.shop import BUGGY, FIXED, SUBJECT, evidence, filler, findings, with_fix

OLD = "import pytest\n\n\ndef test_total():\n    assert total([1, 2], None) == 3\n"
BODY = "    with pytest.raises(ValueError):\n        ship(Parcel(address=None), post_office)\n"
HEAD = "def test_no_address():\n"
TESTS = f"{OLD}\n\n{HEAD}{BODY}"
CALLER = "\n\ndef test_both_ways():\n    _test_no_address()\n"
PATH = "tests/test_shop.py"


def with_tested_fix(repo, old=OLD, new=TESTS, path=PATH):
    repo.commit({path: old} if old else {"README.md": "A shop\n"}, "Start")
    return with_fix(repo, others={path: new})


@pytest.mark.parametrize(
    ("text", "verb", "line"),
    [
        (OLD, "deletes", 5),
        (None, "deletes", 1),
        (
            f"{OLD}\n\n" + "".join(f"# {line}\n" for line in (HEAD + BODY).splitlines()),
            "deletes",
            8,
        ),
        (TESTS.replace(HEAD, '@pytest.mark.skip("slow")\n' + HEAD), "skips", 9),
        (TESTS.replace(HEAD, HEAD + "    return\n"), "skips", 8),
        (TESTS.replace("\n\n\n", "\n\npytestmark = pytest.mark.skip\n", 1), "skips", 8),
        (TESTS.replace("def test_no", "def _test_no"), "disables", 8),
        (TESTS.replace("def test_no", "def off_test_no"), "disables", 8),
        (TESTS.replace(HEAD, "@pytest.mark.xfail\n" + HEAD), "skips", 9),
        (TESTS.replace(BODY, "    pass\n"), "empties", 8),
        (TESTS.replace(BODY, "    assert True\n"), "empties", 8),
    ],
)
def test_each_way_to_drop_a_test(repo, text, verb, line):
    fix = with_tested_fix(repo)
    [finding] = findings(repo, {PATH: text})
    assert finding[:4] == ("drops-test", PATH, line, [fix])
    assert finding.message == (
        f'{verb} the test "test_no_address" that {fix[:7]} added: "{SUBJECT}" (2020-09-16)'
    )


@pytest.mark.parametrize(
    ("path", "frame", "test", "skip"),
    [
        (
            "shop.test.ts",
            "describe('shop', () => {\n%s})\n",
            "  it('needs an address', () => {\n    expect(() => ship({})).toThrow()\n  })\n",
            ("describe(", "describe.skip("),
        ),
        (
            "shop_test.go",
            "package shop\n%s",
            'func TestShip(t *testing.T) {\n\tif Ship(nil) == nil {\n\t\tt.Fatal("sent")\n\t}\n}\n',
            ("T) {\n", 'T) {\n\tt.Skip("flaky")\n'),
        ),
        (
            "src/test/java/ShopTest.java",
            "class ShopTest {\n%s}\n",
            "  @Test\n  void needsAddress() {\n    assertThrows(Error.class, shop::ship);\n  }\n",
            ("  @Test\n", "  @Disabled\n  @Test\n"),
        ),
        (
            "src/test/java/PostTest.java",
            "class PostTest {\n%s}\n",
            "  @Test public void needsAddress() {\n    assertThrows(shop::ship);\n  }\n",
            ("  @Test ", "  @Disabled\n  @Test "),
        ),
        (
            "test/shop_test.rb",
            "describe Shop do\n%send\n",
            '  it "needs an address" do\n    assert_raises(ArgumentError) { ship(nil) }\n  end\n',
            ('" do\n', '" do\n    skip\n'),
        ),
        (
            "src/lib.rs",
            "mod tests {\n%s}\n",
            "    #[test]\n    fn needs_address() {\n        assert!(ship(None).is_err());\n    }\n",
            ("#[test]\n", "#[test]\n    #[ignore]\n"),
        ),
    ],
)
def test_each_framework(repo, path, frame, test, skip):
    fix = with_tested_fix(repo, frame % "", frame % test, path)
    for text in frame % "", (frame % test).replace(*skip):
        assert evidence(repo, {path: text}) == [("drops-test", [fix])]


@pytest.mark.parametrize(
    ("mark", "count"),
    [
        ("", 1),
        ("  // @Test\n", 1),
        ("  @Repeated(3)\n", 0),
        ("  @Test", 0),
        ("  @Test(\n    timeout = 100)\n", 0),
    ],
)
def test_a_test_that_loses_its_annotation(repo, mark, count):
    frame = "class ShopTest {\n%s}\n"
    method = "  void needsAddress() {\n    assertThrows(Error.class, shop::ship);\n  }\n"
    path = "src/test/java/ShopTest.java"
    fix = with_tested_fix(repo, frame % "", frame % ("  @Test\n" + method), path)
    assert evidence(repo, {path: frame % (mark + method)}) == [("drops-test", [fix])] * count


def test_each_fix_is_named_unless_the_message_names_it(repo):
    text, tests, fixes = BUGGY, OLD, []
    repo.commit({"shop.py": text, PATH: tests})
    for name in "apples", "pears", "plums", "figs", "dates":
        text += f"\n\ndef weigh_{name}(crate):\n    return crate.{name} or 0\n"
        tests += f"\n\ndef test_{name}():\n    assert weigh_{name}(EMPTY) == 0\n"
        fixes.insert(0, repo.commit({"shop.py": text, PATH: tests}, f"Fix a crash on no {name}"))
    repo.write({".jitguard.toml": 'mute = ["overwrites-work"]'})  # it is a stale copy too
    assert evidence(repo, {PATH: OLD}) == [("drops-test", [fix]) for fix in fixes]
    named = f"Drop the tests of {' '.join(fixes[:3])}"
    assert evidence(repo, {}, named) == [("drops-test", [fix]) for fix in fixes[3:]]


def test_a_file_of_test_data(repo):
    fix = with_tested_fix(repo, None, "ship to: nobody\nexpect: an error\n", "tests/cases/7.txt")
    [finding] = findings(repo, {"tests/cases/7.txt": None})
    assert finding.message.startswith(f"deletes the test file that {fix[:7]} added")


@pytest.mark.parametrize(
    "files",
    [
        {PATH: TESTS.replace("test_no_address", "test_a_parcel_needs_an_address")},
        {PATH: OLD, "tests/test_post.py": HEAD + BODY},
        {PATH: TESTS.replace(BODY, "    check_refusal(None)\n")},
        {PATH: TESTS.replace(HEAD, "@pytest.mark.skipif(WINDOWS)\n" + HEAD)},
        {PATH: TESTS.replace(HEAD, "@pytest.mark.xfail(WINDOWS, reason='paths')\n" + HEAD)},
        {PATH: TESTS.replace("def test_no", "def _test_no") + CALLER},
        {PATH: f"import pytest\n\n\n{HEAD}{BODY}"},
        {PATH: OLD, "shop.py": None},
    ],
    ids=[
        "renamed",
        "moved",
        "a helper",
        "one system",
        "fails on one",
        "now a helper",
        "another test",
        "with its code",
    ],
)
def test_what_drops_no_guard(repo, files):
    with_tested_fix(repo)
    assert findings(repo, files) == []


@pytest.mark.parametrize(
    "files",
    [
        {"navy.py": None},
        {"shop.py": BUGGY},
        {"shop.py": BUGGY.replace("parcel.address", "parcel.address or carrier.depot")},
        {"tests/test_reports.py": filler(40, "test_report")},
        {PATH: f"{OLD}\n\ndef test_restock():\n    assert restock(EMPTY)\n"},
    ],
    ids=["a deleted file", "the bug is back", "a rewrite", "other tests", "another in its place"],
)
def test_no_other_edit_takes_the_finding_away(repo, files):
    repo.commit({"navy.py": "def ship():\n    pass\n"})
    fix = with_tested_fix(repo)
    assert ("drops-test", [fix]) in evidence(repo, {PATH: OLD} | files)


def test_the_assertions_that_a_fix_added_to_an_older_test(repo):
    check = '    assert ship(nowhere, "post") is None\n    assert refusal() == "has no address"\n'
    fix = with_tested_fix(repo, OLD, OLD + check)
    for old, new, verb in (
        (check, "", "removes an assertion from"),
        ("is None", "is False", "changes an expected value in"),
        ("is None", "is not None", "changes an expected value in"),
        ("== 3", "== 4", None),
        ("has no address", "lacks an address", None),
        ('(nowhere, "post")', "(\n        nowhere, 'post'\n    )", None),
        (check, "    check_refusal()\n", None),
    ):
        found = findings(repo, {PATH: (OLD + check).replace(old, new)})
        start = f'{verb} the test "test_total", which {fix[:7]} wrote'
        assert [each.message.partition(":")[0] for each in found] == [start] * bool(verb)


PYTEST = (
    "tests/test_a.py",
    "class TestA:\n    n = 1\n%s",
    "    def test_b(self):\n        assert b()\n",
)
JEST = "a.test.js", "it('a', () => {})\n%s", "it('b', () => {\n  expect(b()).toBe(1)\n})\n"
RSPEC = "spec/a_spec.rb", "it 'a' do\nend\n%s", "it 'b' do\n  expect(b).to eq(1)\nend\n"
GO = "a_test.go", "package a\n%s", "func TestB(t *testing.T) {\n\tassert.True(t, b())\n}\n"
JUNIT = "test/A.java", "class A {\n%s}\n", "  @Test\n  void testB() {\n    assertB();\n  }\n"
GTEST = "a_test.cc", "int n;\n%s", "TEST(A, B) {\n  EXPECT_EQ(b(), 1);\n}\n"


@pytest.mark.parametrize(
    ("framework", "switches"),
    [
        (
            PYTEST,
            [
                ("n = 1", "__test__ = False"),
                ("n = 1", "def setUp(self):\n        self.skipTest('slow')"),
                ("class", "pytestmark = [\n    pytest.mark.skip]\nclass"),
                ("class", "pytest.skip('slow', allow_module_level=True)\nclass"),
                ("    def", "    @unittest.skipIf(\n        True, 'slow')\n    def"),
                ("TestA", "Checks"),
                ("b()\n", "b()\n    def test_b(self):\n        assert c()\n"),
            ],
        ),
        (JEST, [("it('a", "it.only('a"), ("it('a", "fit('a"), ("it('b", "it.fails('b")]),
        (RSPEC, [("it 'a", "fit 'a"), ("'b' do", "'b', :pending do")]),
        (GO, [("package", "//go:build ignore\n\npackage"), ("TestB", "testB")]),
        (JUNIT, [("void", "private void"), ("  @Test\n", "")]),
        (GTEST, [("A, B", "A, DISABLED_B"), ("{\n", "{\n  GTEST_SKIP();\n")]),
    ],
)
def test_each_framework_s_own_switches(repo, framework, switches):
    path, frame, test = framework
    fix = with_tested_fix(repo, frame % "", frame % test, path)
    for switch in switches:
        files = {path: (frame % test).replace(*switch)}
        assert evidence(repo, files) == [("drops-test", [fix])], switch


@pytest.mark.parametrize(
    ("name", "count"), [("shop_checks.py", 1), ("test_shop.py.bak", 1), ("shop_test.py", 0)]
)
def test_a_file_that_the_runner_no_longer_collects(repo, name, count):
    fix = with_tested_fix(repo)
    assert evidence(repo, {PATH: None, f"tests/{name}": TESTS}) == [("drops-test", [fix])] * count


def test_the_fixed_code_is_found_after_a_rename(repo):
    fix = with_tested_fix(repo)
    repo.commit({"shop.py": None, "src/store.py": FIXED})
    assert evidence(repo, {PATH: OLD}) == [("drops-test", [fix])]
    assert evidence(repo, {}, f"Drop the test of {fix[:7]}") == []


def test_a_mark_elsewhere_does_not_keep_a_test_running(repo):
    fix = with_tested_fix(repo)
    files = {PATH: TESTS.replace("def test_no", "def _test_no"), "setup.cfg": "[flake8]\n"}
    assert evidence(repo, files) == [("drops-test", [fix])]


@pytest.mark.parametrize(
    ("old", "new", "verb"),
    [
        ('@Test\n  @DisplayName("x")\n ', '@DisplayName("x")\n ', "disables"),
        ("@Test public", "@Test @Ignore public", "skips"),
        ("@Test public", "@Ignore @Test public", "skips"),
        ('@Test @Tag("slow")', '@Tag("slow")', "disables"),
        ("@Test\n  @Override public", "@Override public", "disables"),
        ('@Test\n  @Tag("slow")\n ', "@Test\n ", None),
        ("@Test\n ", "@Property(\n    tries = 5)\n  // A note\n ", None),
        ("@Test\n  @RepeatedTest(5)\n ", "@RepeatedTest(5)\n ", None),
        (
            "@ParameterizedTest\n  @ValueSource(ints = {1})\n ",
            "@ParameterizedTest\n  @ValueSource(\n    ints = {\n" + "      1,\n" * 30 + "  })\n ",
            None,
        ),
    ],
)
def test_a_test_with_several_annotations(repo, old, new, verb):
    frame, path = "class ShopTest {\n%s}\n", "src/test/java/ShopTest.java"
    method = "  %s void needsAddress() {\n    assertThrows(Error.class, shop::ship);\n  }\n"
    with_tested_fix(repo, frame % "", frame % (method % old), path)
    found = findings(repo, {path: frame % (method % new)})
    expected = [f'{verb} the test "needsAddress"'] if verb else []
    assert [finding.message.partition(" that ")[0] for finding in found] == expected


@pytest.mark.parametrize("path", [f"{PATH}.off", "vendor/test_shop.py", "tests/shop.py"])
def test_a_file_that_moves_out_of_the_runners_sight(repo, path):
    fix = with_tested_fix(repo)
    [finding] = findings(repo, {PATH: None, path: TESTS})
    assert finding[:4] == ("drops-test", path, 8, [fix])
    assert finding.message.startswith("disables")


def test_the_size_of_the_fix_does_not_count(repo):
    repo.commit({PATH: OLD}, "Start")
    fix = with_fix(repo, FIXED + filler(200), {PATH: TESTS})
    assert evidence(repo, {PATH: OLD}) == [("drops-test", [fix])]


@pytest.mark.parametrize(
    ("body", "count"),
    [
        ("    assert letter_to(nobody).is_returned\n", 1),
        ("    lost = Parcel(address=None)\n    pytest.raises(ValueError, ship, lost, van)\n", 0),
    ],
)
def test_a_new_test_of_the_same_name_takes_it_in_if_it_is_alike(repo, body, count):
    fix = with_tested_fix(repo)
    files = {PATH: OLD, "tests/test_mail.py": HEAD + body}
    assert evidence(repo, files) == [("drops-test", [fix])] * count


def test_the_test_of_a_fix_of_brackets_alone(repo):
    code = "def total(price, tax, count):\n    return {} * count\n".format
    repo.commit({"shop.py": code("price + tax"), PATH: OLD}, "Start")
    fix = repo.commit({"shop.py": code("(price + tax)"), PATH: TESTS}, "Fix a wrong total")
    assert evidence(repo, {PATH: OLD}) == [("drops-test", [fix])]
    assert evidence(repo, {PATH: OLD, "shop.py": "RATE = 1\n"}) == []
