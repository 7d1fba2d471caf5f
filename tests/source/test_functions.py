import ast
import inspect
import shlex
import string
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jitguard.source.file_version import version_of

# Each sample starts at line 1, and is followed by its functions as "name start end".
SAMPLES = {
    "pool.c": (
        """\
        #define EACH(x) for (;;) {
        int declared(void);
        /* int old(void) { */
        static char *
        take(struct pool *pool, int (*wait)(int))
        {
        #ifdef FAST
            if (pool) {
        #else
            if (!pool) {
        #endif
                list_for_each(pool) { puts("}"); }
            }
        }
        struct __attribute__((packed)) row { int a; };
        """,
        "take 5 14",
    ),
    "pool.cc": (
        """\
        namespace db {
        class API_EXPORT Pool : public Base<int> {
          int size() const noexcept { return 1; }
        };
        Pool::Pool(int size) : size_(size), free_{0} {
          auto wait = [&](int a) { return a; };
        }
        bool Pool::operator==(const Pool& other) const { return true; }
        }
        """,
        "Pool.size 3 3, Pool::Pool 5 7, Pool::operator== 8 8",
    ),
    "Pool.java": (
        """\
        class Pool {
          @Timed(unit = "}")
          <T> List<T> take(@Size(max = 2) int count)
              throws IOException {
            synchronized (this) { }
            return new Task(count) {
              public void run() { }
            };
          }
          record Row(int a) { Row with(int b) { return this; } }
          abstract void later();
        }
        """,
        "Pool.take 3 9, run 7 7, Row.with 10 10",
    ),
    "Pool.cs": (
        """\
        class Pool
        {
            Pool(int size) : base(size)
            {
                using (var a = Open()) { }
            }
            public int Size<T>() =>
                1;
            void IDisposable.Dispose() { }
        }
        """,
        "Pool.Pool 3 6, Pool.Size 7 8, Pool.Dispose 9 9",
    ),
    "pool.go": (
        """\
        func (p *Pool[T]) Take(a interface{}) (struct{}, error) {
            go func() { _ = `}` }()
        }
        func New[T any]() map[string]interface{} { return nil }
        """,
        "Pool.Take 1 3, New 4 4",
    ),
    "pool.rs": (
        """\
        trait Source { fn next(&self); }
        impl<'a, T: Clone> Source for Pool<'a, T> {
            pub fn take(&self, row: [u8; 2]) -> Option<T>
            where T: Send {
                let brace = '}';
            }
        }
        """,
        "Pool.take 3 6",
    ),
    "pool.py": (
        """\
        class Pool:
            async def take(
                self,
            ):
                def wait():
                    return '''
        def text():
        '''
        # a comment
                return wait

        def main(): pass
        """,
        "Pool.take 2 10, wait 5 8, main 12 12",
    ),
    "pool.ts": (
        """\
        export class Pool<T> {
          async take({ count }: Options): Promise<{ a: T }> {
            if (/}/.test(count)) { rows.forEach(function (row) { }) }
          }
          close: Closer = () => { }
        }
        export const size = (pool: Pool): number =>
          pool.size
        function main() { run(`${1}}`) }
        exports.stop = function () { }
        interface Hooks { done: () => void; made: (n: number) => Promise<Pool> }
        const api = {
          half: (n) => n / 2,
          open: (n) => rows(n,
            1),
          limit: 3,
        }
        class Sum {
          third = (n) => n / 3
        }
        """,
        "Pool.take 2 4, Pool.close 5 5, size 7 8, main 9 9, stop 10 10, half 13 13, open 14 15, "
        "Sum.third 19 19",
    ),
    "pool.rb": (
        """\
        class Db::Pool
          def self.empty?(pool)
            pool.each do |row|
            end
          rescue Error
            false
          end
          def size = 1
        end
        """,
        "Pool.empty? 2 7, Pool.size 8 8",
    ),
    "Pool.php": (
        """\
        <?php
        class Pool {
            abstract function later();
            public function take(int $count): ?array
            {
                return array_map(function ($a) { }, []);
            }
        }
        """,
        "Pool.take 4 7",
    ),
    "Pool.kt": (
        """\
        class Pool(val size: Int) {
            fun <T> take(wait: () -> Unit = {}): T {
            }
            fun size() = rows.count {
                it.isFree
            }
        }
        """,
        "Pool.take 2 3, Pool.size 4 6",
    ),
    "Pool.scala": (
        """\
        class Pool(size: Int)
          extends Source {
          def later(): Int
          def take[T](wait: () => T = null)(implicit log: Log): Option[T] = {
          }
          def size: Int =
            rows.length
        }
        """,
        "Pool.take 4 5, Pool.size 6 7",
    ),
    "bin/deploy": (
        """\
        #!/bin/sh
        start() {
        echo "${1}}"
        }
        function stop-all
        { true; }
        """,
        "start 2 4, stop-all 5 6",
    ),
    "notes.txt": ("def main():\n    pass\n", ""),
}


def functions_in(content, path):
    functions = version_of(path, content).outline.functions
    return [(each.qualified_name, each.start, each.end) for each in functions]


@pytest.mark.parametrize("path", SAMPLES)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_functions_and_their_lines(path, mark, line_end):
    text, expected = SAMPLES[path]
    content = mark + textwrap.dedent(text).rstrip().replace("\n", line_end)
    found = functions_in(content.encode(), path)
    assert ", ".join(f"{name} {start} {end}" for name, start, end in found) == expected


def test_lines_that_end_with_returns_alone_count_as_in_an_editor():
    content = b"# Sums.\rdef one():\r    return 1\r\rdef two():\r    return 2\r"
    assert functions_in(content, "a.py") == [("one", 2, 3), ("two", 5, 6)]


def test_the_innermost_function_holds_a_line():
    content = b"x = 1\ndef outer():\n    def inner():\n        pass\n    return 1\ny = 2\n"
    holders = map(version_of("a.py", content).outline.function_at, range(1, 7))
    names = [holder and holder.name for holder in holders]
    assert names == [None, "outer", "inner", "inner", "outer", None]


@pytest.mark.parametrize("module", [inspect, shlex, string])
def test_pythons_own_parser_agrees(module):
    content = Path(module.__file__).read_bytes()
    nodes = [node for node in ast.walk(ast.parse(content)) if isinstance(node, ast.FunctionDef)]
    expected = sorted((node.name, node.lineno) for node in nodes)
    found = functions_in(content, "module.py")
    assert sorted((name.rpartition(".")[2], start) for name, start, _ in found) == expected


WORDS = "{ } ( ) < > \n \n \" ' : = => ; # #else #if f def fn func fun function class end".split(
    " "
)


@given(
    st.lists(st.sampled_from([*WORDS, " ", " ", "f() {", "\ndef f"])), st.sampled_from([*SAMPLES])
)
def test_any_text_gives_ordered_lines_of_its_own(words, path):
    text = "".join(words)
    found = functions_in(text.encode(), path)
    assert all(1 <= start <= end <= text.count("\n") + 1 for _, start, end in found)
    starts = [start for _, start, _ in found]
    assert starts == sorted(starts)
