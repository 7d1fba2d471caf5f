import pytest

from jitguard.classes.facts import UnreadableError
from jitguard.classes.languages.python import PYTHON
from jitguard.classes.metrics import NAMES
from jitguard.classes.versions import as_utf8
from tests.classes.codebases import codebase_of, has, measured

STORE = """
class Store:
    label = "store"

    def __init__(self):
        self._size = 0
        self.__secret = 1

    def count(self):
        return self._size

    def _grow(self, by):
        self._size += by

    def __audit(self): ...

    @abc.abstractmethod
    def flush(self): ...
"""
SHELF = '''from .store import Store


class Item:
    def price(self) -> int:
        return 2


class Shelf(Store):
    """Two calls into the project, and one out of it."""

    width: int

    def __init__(self, items: list[Item]):
        self._size, self.items = 0, None
        self.items = items

    def count(self):
        if self.width and self.items:
            print(self.items[0].price())
        else:
            return super().count()

    def flush(self): ...

    @staticmethod
    def cheaper(a: "Item | None", b):
        return a if a.price() < 3 else b


class Rack(Shelf): ...


def _stock(shelf: Shelf):
    shelf.flush()
'''


def of(**files):
    texts = {
        f"{path.replace('_', '/')}.py".replace("init", "__init__"): t for path, t in files.items()
    }
    return measured(codebase_of(PYTHON, texts))


def read(text, path="a.py"):
    content = text.encode() if isinstance(text, str) else as_utf8(text)
    return PYTHON.read(path, content, {})._replace(members={})


def code_of(text):
    return [(one.statements, [m.fingerprint for m in one.methods]) for one in read(text).classes]


def test_all_34_metrics_of_a_class_worked_by_hand():
    metrics = of(src_shop_store=STORE, src_shop_shelf=SHELF)["shop.shelf.Shelf"]
    assert tuple(metrics) == NAMES
    load = 1 + (2**2 + 1 / 3) + 0 + (1**2 + 3 / 2)
    has(metrics, Ad=3, Ai=1, Ait=2, Ao=1, Av=2, NF=3, NPF=2, NSF=0)
    has(metrics, ClTCi=load, ClRCi=load / 4, WMC=1 + 3 + 1 + 2, RTLOC=20, TLOC=15)
    has(metrics, DIT=2, NOA=1, NOPa=1, NOCh=1, NOD=1, NOL=2, SIX=2 * 3 / 4)
    has(metrics, Md=4, Mi=1, Mit=3, Mo=2, Ma=5, MIF=1 / 5, NM=4, NMA=1, NMI=1)
    has(metrics, PMd=4, HMd=0, HMi=1, MHF=1, NSM=1)


def test_a_modules_functions_are_one_unit_without_its_classes():
    module = of(shop_store=STORE, shop_shelf=SHELF)["shop.shelf.<module>"]
    has(module, NM=1, NSM=1, HMd=1, WMC=1, NOL=1, RTLOC=2, TLOC=2, ClTCi=1.5)


def test_definitions_under_a_condition_count():
    text = "try:\n  import a\nexcept E:\n  def f(): ...\n"
    text += "if b:\n  class C:\n    if c:\n      def g(s): ...\n"
    found = of(m=text)
    assert (found["m.<module>"]["NM"], found["m.C"]["NM"]) == (1, 1)


@pytest.mark.parametrize(
    ("body", "complexity"),
    [
        ("if a: g()\n elif b: g()\n else: g()", 3),
        ("for a in b: g()\n else: g()", 3),
        ("while a or b or c: g()", 4),
        ("try: g()\n except A: g()\n except B: g()\n else: g()\n finally: g()", 4),
        ("with a as b: g()", 1),
        ("return [a for a in b if a for c in a]", 4),
        ("assert a and b", 2),
        ("match a:\n  case 1 if b: g()\n  case None: g()\n  case _: g()", 3),
        ("def inner(): return lambda: a if b else c", 2),
        ("s = 'if a and b'  # while x", 1),
    ],
)
def test_branches_count_as_in_radon(body, complexity):
    has(of(m=f"def f():\n {body}\n")["m.<module>"], WMC=complexity)


POOL = """
class Lease:
    def close(self): ...
class Pool:
    def take(self) -> "Lease": ...
def shared() -> Optional[Pool]: ...
default = Pool()
"""


@pytest.mark.parametrize(
    ("imports", "body", "calls"),
    [
        ("from lib.pool import shared", "shared().take().close()", 3),
        ("import lib.pool", "lib.pool.shared()", 1),
        ("import lib.pool as p", "p.default.take()", 1),
        ("from lib import pool", "it = pool.Pool(); it.take()", 1),
        ("from lib import Reexported", "Reexported().take()", 1),
        ("from .pool import *", "shared()", 1),
        ("from . import pool", "pool.shared()", 1),
        ("from ..lib.pool import shared as get", "get()", 1),
        ("import pool", "pool.shared()", 0),  # lib is a package, so that is another `pool`
        ("from lib.pool import shared", "shared = other; shared()", 0),
        ("", "shared()", 0),
    ],
)
def test_calls_are_followed_through_imports(imports, body, calls):
    user = f"{imports}\ndef f():\n  {body}\n"
    found = of(lib_init="from .pool import Pool as Reexported", lib_pool=POOL, lib_user=user)
    has(found["lib.user.<module>"], ClTCi=calls**2)


@pytest.mark.parametrize(
    "heir",
    [
        "from pool import Pool as Base\nclass Mine(Base): ...",
        "import pool\nclass Mine(\n  pool.Pool[int],  # why: speed\n  metaclass=M,\n): ...",
        "from pool import Pool\nclass Pool(Pool): ...",
    ],
)
def test_a_parent_is_found_under_any_name(heir):
    has(of(pool=POOL, heir=heir)["pool.Pool"], NOCh=1)


def test_imports_that_go_round_in_a_circle_end():
    found = of(
        a="from b import *\nfrom c import *\nclass A(X): ...",
        b="from a import *",
        c="from b import *",
    )
    has(found["a.A"], NOPa=0)


def test_a_formatter_and_comments_change_no_code_but_an_indent_does():
    plain = "def f(a):\n  if a:\n    g('#', a)\n  h()\n"
    tidy = 'def f(a):\n    """Why."""\n    if a:  # it\'s so\n        g(\n"#",\na,\n)\n    h()\n'
    assert code_of(plain) == code_of(tidy) != code_of(plain.replace("  h", "    h"))


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + SHELF.encode(),
        SHELF.replace("\n", "\r\n").encode(),
        SHELF.replace("\n", "\r").encode(),
        SHELF.replace("Two calls", "Zwei Aufrufe f\xfcr").encode("latin-1"),
        SHELF.replace("    ", "\t").encode(),
        SHELF.rstrip().encode(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved):
    assert read(saved) == read(SHELF)


@pytest.mark.parametrize(
    "text",
    [
        "class A[T = int]:\n  def f[U = str](self): ...\n  def g(self): ...\n",
        "lazy import json\nclass A:\n  def f(self): ...\n  def g(self): ...\n",
        "class A:\n  def f(self):\n    x = a ?? b\n    return 1\n  def g(self): ...\n",
        'class A:\n  def f(self):\n    print "a"\n  def g(self):\n    raise E, "b"\n',
    ],
)
def test_unknown_syntax_costs_at_most_its_statement(text):
    has(of(m=text)["m.A"], NM=2, WMC=2)


def test_an_error_that_swallows_a_definition_costs_the_file():
    with pytest.raises(UnreadableError, match="syntax error"):
        read("class A:\n  def f(self):\n    x = (1,\n  def g(self): pass\n")


def test_generated_extremes_do_not_overflow_the_stack():
    text = f"class A:\n def f(self) -> 'A':\n  return self{'.f()' * 3000}{' + (1)' * 3000}\n"
    assert of(m=text)["m.A"]["ClTCi"] == pytest.approx(3000**2)


@pytest.mark.parametrize(
    "text",
    [
        "class A[\n    T = int,\n    U = dict[str, list[int]],\n](B):\n    def f(self): a or b\n",
        "class A:\n    def f(self):\n        if (a +  # why\n    b):\n            return 1\n",
        "class A:\n    def f(self, async=False):\n        return async or 1\n",
        "class A:\n    def f(self, d: a[b][c] = 2):\n        return a or b\n",
        "match system:\n    case 'a':\n        class A:\n            def f(self): a or b\n",
        "class A:\n    def f(self):\n        a or b\n" + "# why\n" * 50_000,
    ],
    ids=["defaults", "dedent", "async", "annotation", "match", "comments"],
)
def test_rare_but_valid_code_keeps_its_class(text):
    _, facts = read(text).classes
    assert (facts.name, facts.complexity) == ("a.A", 2)


def test_two_classes_of_one_name_count_as_one():
    text = "if a:\n    class A:\n        def f(self): b or c\nelse:\n    class A: pass\n"
    assert read(text).classes[1].complexity == 2


def test_an_import_inside_a_method_is_a_dependency():
    text = "class A:\n    def f(self):\n        from pool import Pool\n        Pool().close()\n"
    files = {"a.py": text, "pool.py": "class Pool:\n    def close(self): ...\n"}
    has(measured(codebase_of(PYTHON, files))["a.A"], NOL=1, ClTCi=1)
