import marshal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jitguard.classes.facts import Source, UnreadableError
from jitguard.classes.languages.java import JAVA, JAVA_BY_OLD_RULES
from jitguard.classes.metrics import NAMES, measure
from jitguard.classes.versions import as_utf8
from tests.classes.codebases import codebase_of, has, measured, put


def project_of(*texts, paths=None, language=JAVA):
    paths = paths or [f"{number}.java" for number in range(len(texts))]
    return codebase_of(language, dict(zip(paths, texts, strict=True)))


def values(name, *texts, language=JAVA):
    return measured(project_of(*texts, language=language))[name]


def read(content):
    return JAVA.read("A.java", content, {})._replace(members={})


STORE = """package shop;
public abstract class Store {
    protected int size;
    public static String label;
    private long secret;
    public int count() { return size; }
    protected void grow(int by) { size += by; }
    public void clear() { size = 0; }
    private void audit() {}
    abstract void flush();
}"""
SHELF = """package shop;
public class Shelf extends Store {
    int size, width;
    public static final Item NONE = new Item();
    private Item[] items;

    public Shelf() { clear(); }

    // Two calls into the project, and one out of it.
    public int count() {
        if (width > 0 && items != null) {
            System.out.println(items[0].price());
        } else return super.count();
        return 1;
    }
    void flush() {}
    static Item cheaper(Item a, Item b) { return a.price() < 3 ? a : b; }
}
class Item { int price() { return 2; } }
class Rack extends Shelf {}
class Tower extends Rack {}"""


def test_all_34_metrics_of_a_class_worked_by_hand():
    metrics = values("shop.Shelf", STORE, SHELF)
    assert tuple(metrics) == NAMES and len(NAMES) == 34
    load = (1**2 + 1 / 2) + (2**2 + 1 / 3) + 0 + (1**2 + 3 / 2)
    has(metrics, Ad=4, Ai=1, Ait=2, Ao=1, Av=3, NF=4, NPF=1, NSF=1)
    has(metrics, ClTCi=load, ClRCi=load / 4, WMC=1 + 3 + 1 + 2, RTLOC=17, TLOC=21)
    has(metrics, DIT=2, NOA=1, NOPa=1, NOCh=1, NOD=2, NOL=2, SIX=2 * 2 / 4)
    has(metrics, Md=4, Mi=2, Mit=3, Mo=1, Ma=6, MIF=2 / 6, NM=4, NMA=2, NMI=2)
    has(metrics, PMd=2, HMd=2, HMi=1, MHF=2 / 4, NSM=1)


def test_an_interfaces_static_method_is_not_inherited_but_a_constructor_is_as_in_jasome():
    text = """interface I { static void s() {} default void d() {} }
        class Base { Base() {} }  class Heir extends Base implements I {}"""
    has(values("Heir", text), Mi=2, Mit=2, NMI=2)
    has(values("I", text), NM=2, NSM=1, Md=1)
    text = text.replace("Base() {}", "")
    has(values("Heir", text), Mi=1)
    has(values("Heir", text, language=JAVA_BY_OLD_RULES), Mi=2, Mit=2, NMI=2)


def test_the_same_class_as_a_stored_model_without_languages_learned_it():
    metrics = values("shop.Shelf", STORE, SHELF, language=JAVA_BY_OLD_RULES)
    load = (2**2 + 1 / 3) + 0 + (1**2 + 3 / 2)
    has(metrics, Ad=4, Ai=1, Ait=2, Ao=1, Av=3, NF=4, NPF=1, NSF=1)
    has(metrics, ClTCi=load, ClRCi=load / 3, WMC=3 + 1 + 2, RTLOC=17, TLOC=21)
    has(metrics, DIT=2, NOA=1, NOPa=1, NOCh=1, NOD=2, NOL=2, SIX=2 * 2 / 3)
    has(metrics, Md=3, Mi=2, Mit=3, Mo=1, Ma=5, MIF=2 / 5, NM=3, NMA=1, NMI=2)
    has(metrics, PMd=1, HMd=2, HMi=1, MHF=1 / 3, NSM=1)


@pytest.mark.parametrize(
    ("body", "complexity", "lines"),
    [
        ("for (int i = 0; i < 3; i++) g();", 2, 3),
        ("for (int i : all) { g(); }", 2, 3),
        ("do { g(); } while (a || b);", 3, 3),
        ("if (a) g(); else if (b) g();", 3, 7),
        ("try (var r = open()) { g(); } catch (A | B e) {} finally {}", 2, 5),
        ("switch (a) { case 1: case 2: break; default: }", 3, 6),
        ("switch (a) { case 1, 2 -> g(); case A b when c -> {} default -> {} }", 4, 6),
        ("run(() -> { if (a) g(); });", 2, 4),
        ('String s = "if (a && b) { // ;"; /* while (x) {} */', 1, 1),
    ],
)
def test_branches_and_logical_lines(body, complexity, lines):
    has(values("A", f"class A {{ void f() {{ {body} }} }}"), WMC=complexity, TLOC=lines + 4)


def test_nested_classes_are_measured_apart_and_anonymous_ones_with_their_method():
    found = measured(
        project_of(
            """class A { int a; void f() { new Runnable() { int x; void run() { if (a) g(); } }; }
            static class B extends A { int b, c; interface C { void h(); } } }"""
        )
    )
    assert list(found) == ["A", "A.B", "A.B.C"]
    has(found["A"], NF=1, NM=1, WMC=2, NOCh=1)
    has(found["A.B"], NF=2, NM=0, Mi=1, SIX=0, MHF=0, ClRCi=0)
    has(found["A.B.C"], NM=1, Md=0)


def test_enums_records_and_annotations():
    found = measured(
        project_of(
            """interface Named { String name(); default String loud() { return name(); } }
            enum Suit implements Named { RED { int rank() { return 2; } }, BLACK;
                int rank() { return RED.rank(); } }
            record Card(Suit suit, int... marks) implements Named {
                Card { suit.rank(); }  public String name() { return suit.loud(); } }
            @interface Rule { int weight() default 1; }"""
        )
    )
    has(found["Suit"], NF=2, NPF=2, NSF=2, NM=1, Mi=1, NOPa=1, ClTCi=1.5)
    has(found["Card"], NF=2, Av=0, NM=2, NMA=1, NOL=2, ClTCi=3)
    has(found["Rule"], NM=1, Md=0)
    has(found["Named"], NOCh=2, Md=1, NM=2)


def test_generics():
    found = measured(
        project_of(
            """class T { void t() {} }  class Key { void k() {} }
            class Box<T> { void put(T one) { one.t(); } void all(java.util.List<T> many) {} }
            class KeyBox extends Box<Key> { void put(Key one) {} void all(List<Key> many) {} }
            class Bound<K extends Key> { <U extends K> void f(U key) { key.k(); } }"""
        )
    )
    has(found["Box"], NOL=0)
    has(found["KeyBox"], Mo=2, Mi=0, NOL=2)
    has(found["Bound"], NOL=1, ClTCi=1.5)


LIBRARY = """package lib;
public class Pool { public static Pool shared() { return null; }
    public Lease take() { return null; }
    public void log(String format, Object... values) {}  public static class Inner { void i() {} } }
class Lease { Pool owner; void close() {} }"""


@pytest.mark.parametrize(
    ("imports", "body", "calls"),
    [
        ("import lib.Pool;", "Pool.shared().take().owner.take().close();", 4),
        ("import lib.*;", "var pool = new Pool(); var it = pool.take(); it.close();", 2),
        ("", "lib.Pool.shared().take();", 2),
        ("import static lib.Pool.shared;", "shared();", 1),
        ("import static lib.Pool.*;", "new Inner().i(); shared();", 2),
        ("import lib.Pool;", '((Pool) o).log("", 1, 2);', 1),
        ("import lib.Pool;", "if (o instanceof Pool p) p.take();", 1),
        ("import lib.Pool;", "Pool all[] = null; all[0].take(); all.take();", 1),
        ("import lib.Pool;", "Pool p = null; run(() -> p.take().toString().close());", 1),
        ("import other.Pool; import lib.*;", "Pool.shared();", 0),
        ("", "Pool.shared();", 0),
    ],
)
def test_calls_are_followed_through_declared_types(imports, body, calls):
    user = f"package app; {imports} class User {{ void f() {{ {body} }} }}"
    has(values("app.User", LIBRARY, user), ClTCi=calls**2)


def test_a_parent_may_be_an_inherited_member_class():
    texts = "class A { static class Part {} }", "class B extends A { class Mine extends Part {} }"
    has(values("A.Part", *texts), NOCh=1)


def test_among_namesakes_the_nearest_is_meant():
    texts = ["class Base {}", "class Base { int a; }", "class Heir extends Base {}"]
    codebase = project_of(*texts, paths=["one/Base.java", "two/Base.java", "two/Heir.java"])
    has(measured(codebase)["Heir"], Ai=1)


@pytest.mark.parametrize(
    ("member", "complexity"),
    [
        ("A(int a) { if (a < 0) throw new Error(); super(); }", 2),
        ("A(int a) { a++; this(a, new X() { void f() { if (b) g(); } }); }", 2),
        ("int f(String @Nullable ... a) { return 1; }", 1),
        ("int f(S s) { return switch (s) { case Shape.Box(int w) -> w; }; }", 2),
        ("void f() { switch (s) { case A _, B _ -> {} default -> {} } }", 2),
        ("void f() { if (o instanceof a.B(int x, String y)) { g(); } }", 2),
        ("void f() { if (a) g(); var p = q with { x = 1; }; if (b) g(); }", 3),
        ("void f() { if (a) g(); x = a #b# c; }", 2),
    ],
)
def test_unknown_syntax_costs_at_most_its_statement(member, complexity):
    text = f"import module java.base; class A {{ {member} void z() {{}} }} class B {{}}"
    found = measured(project_of(text))
    assert list(found) == ["A", "B"]
    has(found["A"], NM=2, WMC=complexity + 1)


def test_annotated_varargs_keep_their_parameter():
    has(
        values("A", "class A { void f(String @a.B(1) @C... all) {} void g() { f(1, 2); } }"),
        ClTCi=2,
    )


@pytest.mark.parametrize("rest", ["", "/* " * 50_000, '\\"' * 50_000, '""" ' * 50_001], ids=len)
def test_what_is_never_closed_costs_the_file(rest):
    with pytest.raises(UnreadableError, match="syntax error"):
        read(f"class A {{ String s = {rest}".encode())


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + SHELF.encode(),
        SHELF.replace("\n", "\r\n").encode(),
        SHELF.replace("Two calls", "Zwei Aufrufe f\xfcr").encode("latin-1"),
        SHELF.replace("\n", "\r").encode(),
        SHELF.replace("    ", "\t").encode(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(saved):
    assert read(as_utf8(saved)) == read(SHELF.encode())


def test_names_and_strings_may_be_in_any_script():
    has(values("Größe", 'class Größe { int 幅; String имя() { return "😀"; } }'), NF=1, NM=1)


def test_facts_survive_the_cache():
    source = read(SHELF.encode())
    assert Source.from_stored(marshal.loads(marshal.dumps(source.to_stored()))) == source


def test_generated_extremes_do_not_overflow_the_stack():
    long_chain = f"class A {{ A f() {{ return this{'.f()' * 3000}{' + (1)' * 3000}; }} }}"
    assert values("A", long_chain)["ClTCi"] == pytest.approx(3000**2)
    with pytest.raises(UnreadableError, match="deep"):
        read(b"class A {" * 2000 + b"}" * 2000)


def test_a_very_long_line_of_descent_is_refused():
    codebase = project_of("".join(f"class C{n + 1} extends C{n} {{}}" for n in range(3000)))
    types = codebase.types_in("0.java")
    has(measure(codebase, types["C60"]), DIT=60, NOD=2940)
    with pytest.raises(UnreadableError, match="more than 64 deep"):
        measure(codebase, types["C3000"])


EDITS = st.lists(st.tuples(st.integers(0, 4), st.none() | st.sets(st.integers(0, 4))), max_size=12)


@settings(max_examples=60)
@given(EDITS)
def test_a_project_that_was_edited_measures_like_a_fresh_one_even_with_cycles(edits):
    codebase, files = project_of(), {}
    for number, parents in edits:
        names = ", ".join(f"C{parent}" for parent in sorted(parents or ())) or "Outside"
        text = f"interface C{number} extends {names} {{ default C0 m{number}() {{ m0().m1(); }} }}"
        files[f"{number}.java"] = None if parents is None else text
        put(codebase, JAVA, f"{number}.java", files[f"{number}.java"])
        assert measured(codebase) == measured(codebase_of(JAVA, files))


def test_letters_in_latin_1_change_no_count():
    text = "class Größe { int ändern(char c) { if (c == 'é' || c == 'è') return 1; return 2; } }"
    [clean], [saved] = (read(as_utf8(text.encode(name))).classes for name in ("utf-8", "latin-1"))
    assert (saved.complexity, saved.logical_lines) == (3, clean.logical_lines)
    assert (saved.name, saved.methods[0].callee) == ("Größe", "ändern/1")


def test_no_two_bytes_of_another_encoding_read_alike():
    files = [b'class A { int n%c; String s = "%c"; }' % (byte, byte) for byte in range(128, 256)]
    classes = [read(as_utf8(file)).classes[0] for file in files]
    assert len({one.fingerprint for one in classes}) == 128
    assert len({one.fields[0].name for one in classes}) == 128


def test_a_compact_source_file_is_one_unit():
    has(values("<module>", "int n;\nvoid main() { if (n > 1) n--; }"), NF=1, NM=1, WMC=2)
    assert read(b"int n;\nvoid main() {}\n").classes[0].lines == 2


def test_a_pattern_may_nest_qualified_records():
    check = "if (o instanceof A.B(C.D(var x), int y) && x > 0) { if (y > 1) g(); }"
    has(values("X", f"class X {{ void f(Object o) {{ {check} }} }}"), WMC=4)


def test_a_statement_means_what_its_own_method_declares():
    text = """class A { void close() {} }
        class B { void f(A one) { one.close(); } }
        class C { void f(String one) { one.close(); } }"""
    assert [values(name, text)["NOL"] for name in "BC"] == [1, 0]
