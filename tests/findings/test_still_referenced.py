import pytest

import jitguard
from tests.findings.shop import findings

SCRIPT = "#!/bin/sh\nrsync -a site/ server:\n"
RATES = "def lookup_rate(code):\n    return 1\n"
OTHER = "\n\ndef currency():\n    return 'EUR'\n"
SHOP = "from shop.rates import lookup_rate\n"
C_POOL = "int pool_size(void)\n{\n\treturn 4;\n}\n"
C_MAIN = "int main(void)\n{\n\treturn pool_size();\n}\n"
GO_USE = "var _ = poolSize()\n"
C_REST = "int pool_limit;\n"


def places(repo, before, after):
    repo.commit(before)
    return [(finding.path, finding.line) for finding in findings(repo, after)]


def test_lines_may_end_with_returns_alone(repo):
    rates, other, cart = (text.replace("\n", "\r") for text in (RATES, OTHER, "# A.\n" + SHOP))
    before = {"shop/rates.py": rates + other, "shop/cart.py": cart}
    assert places(repo, before, {"shop/rates.py": other}) == [("shop/cart.py", 2)]


def test_it_stands_at_the_line_to_mend(repo):
    workflow = "steps:\n  - run: ./tools/deploy.sh --all\n"
    makefile = "publish:\n\tsh tools/deploy.sh\n"
    repo.commit({"tools/deploy.sh": SCRIPT, ".github/ci.yml": workflow, "Makefile": makefile})
    [finding] = findings(repo, {"tools/deploy.sh": None, "tools/publish.sh": SCRIPT})
    assert finding[:4] == ("still-referenced", ".github/ci.yml", 2, [])
    assert finding.message == (
        "renames tools/deploy.sh, which this line still names (also in 1 other file)"
    )


@pytest.mark.parametrize(
    ("gone", "user", "text"),
    [
        ("shop/rates.py", "shop/cart.py", SHOP),
        ("src/shop/rates.py", "tests/test_cart.py", "from shop import rates\n"),
        ("shop/rates.py", "shop/web/cart.py", "from ..rates import lookup_rate\n"),
        ("src/rates.ts", "src/web/cart.ts", "import { rate } from '../rates.js'\n"),
        ("lib/shop/rates.rb", "lib/shop.rb", 'require "shop/rates"\n'),
        ("backend/shop/rates.py", "backend/cart.py", SHOP),
        ("src/rates.rs", "src/lib.rs", "mod rates;\n"),
        ("core/shop/Rates.java", "web/Cart.java", "import shop.Rates;\n"),
        ("src/pool.h", "src/main.c", '#include "pool.h"\n'),
        ("conf/site.conf", "Dockerfile", "COPY conf/site.conf /etc/\n"),
        ("tools/deploy.sh", "ci/run.sh", 'sh "$ROOT/tools/deploy.sh"\n'),
        (
            "tools/deploy.sh",
            "ci.py",
            'run("sudo bash tools/deploy.sh --all", "it must not fail")\n',
        ),
    ],
)
def test_a_deleted_file(repo, gone, user, text):
    assert places(repo, {gone: "x = 1\n", user: text}, {gone: None}) == [(user, 1)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"README.md": "Run tools/deploy.sh\n"}, {}),
        ({"run.log": "ran tools/deploy.sh\n", "a.patch": "+sh tools/deploy.sh\n"}, {}),
        ({"ci.sh": "# was tools/deploy.sh\n"}, {}),
        ({"ci.sh": "curl https://example.org/tools/deploy.sh\n"}, {}),
        ({"ci.sh": "sh web/tools/deploy.sh\n", "web/tools/deploy.sh": "true\n"}, {}),
        ({"ci.sh": "sh tools/deploy.sh\n"}, {"ci.sh": "true\n"}),
        ({"ci.sh": "sh tools/deploy.sh\n"}, {"tools/deploy.sh.in": SCRIPT}),
        ({"ci.py": 'fail("the site is not up yet, see tools/deploy.sh")\n'}, {}),
        ({"web/app.py": 'route("/deploy.sh")\n'}, {}),
    ],
    ids=[
        "prose",
        "records",
        "a comment",
        "an address",
        "a twin",
        "mended",
        "now generated",
        "said",
        "routed",
    ],
)
def test_what_does_not_name_a_deleted_file(repo, before, after):
    gone = "tools/deploy.sh"
    assert places(repo, before | {gone: SCRIPT}, after | {gone: None}) == []


def test_a_module_that_becomes_a_package_is_still_there(repo):
    before = {"shop/rates.py": RATES, "shop/cart.py": SHOP}
    assert places(repo, before, {"shop/rates.py": None, "shop/rates/__init__.py": RATES}) == []


@pytest.mark.parametrize(
    ("home", "definition", "rest", "user", "text", "line"),
    [
        ("shop/rates.py", RATES, OTHER, "shop/cart.py", SHOP, 1),
        (
            "shop/rates.py",
            RATES,
            OTHER,
            "cart.py",
            "from shop import rates\nrates.lookup_rate(1)\n",
            2,
        ),
        ("shop/cli.py", "def main():\n    pass\n", OTHER, "setup.cfg", "run = shop.cli:main\n", 1),
        ("pool.c", C_POOL, C_REST, "main.c", C_MAIN, 3),
        ("a/x.go", "func poolSize() {}\n", "var n int\n", "a/y.go", "package a\n" + GO_USE, 2),
        ("src/a.rs", "pub fn rate() {}\n", "fn b() {}\n", "src/lib.rs", "use a::rate;\n", 1),
        ("a.sh", "push_site() {\n  true\n}\n", "true\n", "b.sh", "push_site now\n", 1),
        ("a.rb", "def lookup_rate\nend\n", "N = 1\n", "b.rb", "puts lookup_rate\n", 1),
        ("x.ts", "export const rate = 1\n", "let n\n", "y.ts", "import { rate } from './x'\n", 1),
    ],
)
def test_a_removed_definition(repo, home, definition, rest, user, text, line):
    assert places(repo, {home: definition + rest, user: text}, {home: rest}) == [(user, line)]


def test_a_comment_that_has_the_old_name_does_not_define_it(repo):
    renamed = "# This was lookup_rate.\n" + RATES.replace("lookup_rate", "rate_for")
    before = {"shop/rates.py": RATES, "shop/cart.py": SHOP}
    assert places(repo, before, {"shop/rates.py": renamed}) == [("shop/cart.py", 1)]


def test_a_definition_that_moves_to_just_below_the_end_of_a_docstring(repo):
    base = 'def base():\n    """The base.\n\n    It is fixed."""\n'
    moved = base.replace('It is fixed."""', 'It may change.\n    """\n\n\n' + RATES)
    star = "from shop.base import *\n"
    before = {"shop/rates.py": star + RATES, "shop/base.py": base, "shop/cart.py": SHOP}
    assert places(repo, before, {"shop/rates.py": star, "shop/base.py": moved}) == []


def test_a_renamed_method_that_its_own_class_still_calls(repo):
    text = (
        "class Cart:\n    def add(self):\n        pass\n\n    def fill(self):\n        self.add()\n"
    )
    assert places(repo, {"a.py": text}, {"a.py": text.replace("def add", "def put")}) == [
        ("a.py", 6)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"main.c": C_MAIN}, {"size.c": C_POOL}),
        ({"main.c": C_MAIN, "win/pool.c": C_POOL}, {}),
        ({"main.c": C_MAIN.replace("pool_size()", 'puts("pool_size()")')}, {}),
        ({"main.c": C_MAIN.replace("pool_size()", "pool->pool_size")}, {}),
        ({"pool.h": "int pool_size(void);\n"}, {}),
    ],
    ids=["moved", "defined twice", "a string", "a field", "a prototype"],
)
def test_what_does_not_use_a_removed_definition(repo, before, after):
    assert places(repo, before | {"pool.c": C_POOL + C_REST}, after | {"pool.c": C_REST}) == []


def test_an_unstaged_edit_changes_nothing(repo):
    repo.commit({"shop/rates.py": RATES, "shop/cart.py": SHOP})
    repo.stage({"shop/rates.py": None})
    repo.write({"shop/cart.py": "pass\n"})
    with jitguard.open(repo.path) as opened:
        assert opened.score().changes[0].findings[0].path == "shop/cart.py"


JAVA_SHOP = "class Shop {\n%s  void open() {\n    %s\n  }\n}\n"


@pytest.mark.parametrize("modifier", ["private ", "public ", "protected static ", ""])
def test_a_java_method_that_its_own_class_calls(repo, modifier):
    method = f"  {modifier}int ship(\n      int parcel) {{\n    return 1;\n  }}\n"
    before, after = (JAVA_SHOP % (each, "ship(2);") for each in (method, ""))
    assert places(repo, {"Shop.java": before}, {"Shop.java": after}) == [("Shop.java", 3)]


@pytest.mark.parametrize(
    ("mark", "call", "is_found"),
    [
        ("public", "Shop shop = make(); shop.ship(2);", True),
        ("", "new Shop().ship(2);", True),
        ("static", "Shop.ship(2);", True),
        ("public", "Shop shop = make(); post.ship(2);", False),
        ("@Override public", "new Shop().ship(2);", False),
    ],
)
def test_a_renamed_java_method_that_another_class_calls(repo, mark, call, is_found):
    shop = JAVA_SHOP % (f"  {mark} int ship(\n      int parcel) {{\n    return 1;\n  }}\n", "")
    before = {"Shop.java": shop, "Till.java": JAVA_SHOP.replace("Shop", "Till") % ("", call)}
    found = places(repo, before, {"Shop.java": shop.replace("ship", "send")})
    assert found == [("Till.java", 3)] * is_found


CATALOG = "class Catalog:\n    def %s(self, name):\n        return get(name)\n"


@pytest.mark.parametrize(
    ("method", "text", "is_found"),
    [
        ("search", "shop = catalog.Catalog()\nshop.search(1)\n", True),
        ("search", "def f(shop: Catalog):\n    shop.search(1)\n", True),
        ("search", "shop = Catalog()\nre.search(1)\n", False),
        ("find_parcel", "pass\napp.shop.find_parcel(1)\n", True),
        ("find_parcel", "shop.find_parcel(1)\nclass Post:\n    def find_parcel(): ...\n", False),
    ],
)
def test_a_renamed_method_that_another_file_calls(repo, method, text, is_found):
    before = {"catalog.py": CATALOG % method, "job.py": text}
    assert places(repo, before, {"catalog.py": CATALOG % "look"}) == [("job.py", 2)] * is_found


def test_an_import_tells_two_modules_of_one_name_apart(repo):
    before = {"shop/rates.py": RATES + OTHER, "post/rates.py": RATES, "cart.py": SHOP}
    before |= {"mail.py": SHOP.replace("shop", "post"), "web.py": SHOP.replace("shop", "django")}
    repo.commit(before)
    [finding] = findings(repo, {"shop/rates.py": OTHER})
    assert (finding.path, finding.message.endswith("names")) == ("cart.py", True)


def test_a_name_is_followed_through_a_file_that_passes_it_on(repo):
    before = {"lib/a.ts": "export const rate = 1\n", "lib/index.ts": "export * from './a'\n"}
    before["main.ts"] = "import { rate } from './lib'\n"
    assert places(repo, before, {"lib/a.ts": "export const n = 1\n"}) == [("main.ts", 1)]


def test_a_script_that_becomes_typescript_is_still_there(repo):
    before = {"rates.js": "export const a = 1\n", "main.ts": "import { a } from './rates.js'\n"}
    assert places(repo, before, {"rates.js": None, "rates.ts": before["rates.js"]}) == []


def test_no_other_edit_takes_a_finding_away(repo):
    others = {f"old/{n}.py": f"def old_rate_{n}():\n    pass\n" for n in range(30)}
    repo.commit({"shop/rates.py": RATES + OTHER, "cart.py": SHOP + "lookup_rate(1)\n"} | others)
    for edit in (
        {"shop/rates.py": OTHER},
        {"cart.py": SHOP + "lookup_rate(2)\n"},
        {"post.py": RATES},
        dict.fromkeys(others),
    ):
        assert [finding.path for finding in findings(repo, edit)] == ["cart.py"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"a.c": f"static {C_POOL}{C_MAIN}"}, {"a.c": C_MAIN, "pool.c": C_POOL}),
        (
            {"a.h": "#define POOL_SIZE 4\n", "a.c": "int n = POOL_SIZE;\n"},
            {"a.h": None, "a.h.in": ""},
        ),
        (
            {"a.py": CATALOG % "find_parcel", "b.py": "shop.find_parcel(1)\n"},
            {"a.py": "class Catalog(library.Catalog):\n    pass\n"},
        ),
        (
            {
                "E.java": "class E {\n  static int NO_ROOM = 1;\n}\n",
                "F.java": "int n = E.NO_ROOM;\n",
            },
            {"E.java": "enum E {\n  NO_ROOM(1);\n}\n"},
        ),
    ],
    ids=["no longer static", "now generated", "now inherited", "now in an enum"],
)
def test_a_name_that_now_comes_from_somewhere_else(repo, before, after):
    assert places(repo, before, after) == []


def test_a_call_on_the_class_itself_is_stale_whatever_other_classes_have(repo):
    rates = "package %s;\nclass Rates {\n  static int find() {\n    return 1;\n  }\n}\n"
    user = "import %s.Rates;\nclass A {\n  int n = Rates.find();\n}\n"
    before = {f"{each}/Rates.java": rates % each for each in ("shop", "post")}
    before |= {f"{each}_web/A.java": user % each for each in ("shop", "post")}
    after = {"shop/Rates.java": (rates % "shop").replace("find", "look")}
    assert places(repo, before, after) == [("shop_web/A.java", 3)]


def test_a_use_at_the_end_of_a_very_long_line_in_a_large_file(repo):
    cart = "export class Cart {\n  %s() {\n    return 1\n  }\n}\n"
    bundle = "f(function (a){return a});" * 50_000 + "cart.addParcel(1)\n"
    before = {"cart.js": cart % "addParcel", "app.js": "\n" * 50 + bundle}
    assert places(repo, before, {"cart.js": cart % "put"}) == [("app.js", 51)]
