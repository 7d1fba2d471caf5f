"""Tests, groups and marks in an outline."""

import textwrap

import pytest

from jitguard.source.file_version import version_of

# Each sample is followed by its symbols as "kind names top-end marks".
SAMPLES = {
    "test_pool.py": (
        """\
        pytestmark = [
            slow,
        ]
        @unittest.skip("a, b")
        class TestPool(Base):
            @pytest.mark.skip(
                reason="not (yet",  # later
            )
            @slow
            async def test_retry(self):
                def test_inner(): ...
            def helper(self): ...
        """,
        """\
        variable pytestmark 1-3
        group TestPool 4-12 @unittest.skip("a, b")
        test TestPool/test_retry 6-11 @pytest.mark.skip(reason="not (yet") @slow async
        function TestPool/test_retry/test_inner 11-11
        function TestPool/helper 12-12
        """,
    ),
    "pool_test.go": (
        """\
        const (
        \tsize = 2
        )
        func TestMain(m *testing.M) {}
        func TestTake(t *testing.T) {
            t.Run("when empty", func(t *testing.T) {
                t.Run(each.name, func(t *testing.T) {})
            })
        }
        """,
        """\
        variable size 2-2
        function TestMain 4-4
        test TestTake 5-9
        test TestTake/when empty 6-8 t.Run
        test TestTake/when empty/${each.name} 7-7 t.Run
        """,
    ),
    "pool.test.ts": (
        """\
        export const size = 2
        describe.only('a pool', () => {
          test.beforeEach(async () => {})
          it.skip.each([
            [1, 2],
          ])(
            'doesn\\'t take %s',
            () => {},
          )
          test(`waits`, { skip: true }, () => { /a/.test("b") })
        })
        """,
        """\
        variable size 1-1 export
        group a pool 2-11 describe.only
        test a pool/doesn't take %s 4-9 it.skip.each([[1,2]])
        test a pool/waits 10-10 test {skip:true}
        """,
    ),
    "PoolTest.java": (
        """\
        public class PoolTest {
          private static final int SIZE = 2;
          @Nested class Empty {
            @ParameterizedTest @ValueSource(ints = {
                1, 2})
            public void
            refuses(int a) { }
          }
          void helper() { }
        }
        """,
        """\
        group PoolTest 1-10 public
        variable PoolTest/SIZE 2-2 private static final
        group PoolTest/Empty 3-8 @Nested
        test PoolTest/Empty/refuses 4-7 @ParameterizedTest @ValueSource(ints={1,2}) public
        function PoolTest/helper 9-9
        """,
    ),
    "pool.rs": (
        """\
        pub(crate) struct Pool;
        impl Pool { pub fn take() {} }
        #[cfg(test)]
        mod tests {
            #[tokio::test]
            #[ignore =
                "slow"]
            async fn takes() {}
        }
        """,
        """\
        type Pool 1-1 pub(crate)
        scope Pool 2-2
        function Pool/take 2-2 pub
        group tests 3-9 #[cfg(test)]
        test tests/takes 5-8 #[tokio::test] #[ignore="slow"] async
        """,
    ),
    "pool_spec.rb": (
        """\
        RSpec.describe Db::Pool do
          xcontext "when empty" do
            it 'waits', :skip,
               slow: true do
            end
            it { is_expected.to be_empty }
          end
        end
        """,
        """\
        group Db::Pool 1-8 RSpec.describe
        group Db::Pool/when empty 2-7 xcontext
        test Db::Pool/when empty/waits 3-5 it :skip,slow:true
        test Db::Pool/when empty/ 6-6 it
        """,
    ),
    "pool_test.cc": (
        "#define SIZE \\\n  2\nTEST_F(Pool, Takes) {\n}\n",
        "variable SIZE 1-2 #define\ntest Pool, Takes 3-4 TEST_F\n",
    ),
    "PoolTests.cs": (
        'class P {\n  [Fact(Skip = "a")]\n  public void Takes() { }\n}\n',
        'group P 1-4\ntest P/Takes 2-3 [Fact(Skip="a")] public\n',
    ),
    "PoolTest.kt": (
        "private val a: Int\n@Test\nfun `takes one`() {\n}\n",
        "test takes one 2-4 @Test\n",
    ),
    "pool_test.exs": (
        'describe "a" do\n  test "b" do\n  end\nend\n',
        "group a 1-4 describe\ntest a/b 2-3 test\n",
    ),
    "pool.bats": ('@test "takes" {\ntrue\n}\n', "test takes 1-3 @test\n"),
    "pool.at": ("AT_SETUP([takes])\nAT_CHECK(a)\nAT_CLEANUP\n", "test [takes] 1-3\n"),
    "pool.lua": ("local function M.take(a)\n  f()\nend\n", "function take 1-3 local\n"),
    "pool.dart": ("class P {\n  int take() {\n  }\n}\n", "type P 1-4\nfunction P/take 2-3\n"),
    "PoolTests.swift": ("func testTakes() {\n  take()\n}\n", "test testTakes 1-3\n"),
}


def outline_of_sample(path):
    return version_of(path, textwrap.dedent(SAMPLES[path][0]).encode()).outline


@pytest.mark.parametrize("path", SAMPLES)
def test_symbols_with_their_nesting_and_marks(path):
    found = [
        [s.kind.value, "/".join(s.names), f"{s.top}-{s.end}", *(mark.text for mark in s.marks)]
        for s in outline_of_sample(path).symbols
    ]
    assert list(map(" ".join, found)) == textwrap.dedent(SAMPLES[path][1]).splitlines()


def test_look_ups():
    outline = outline_of_sample("test_pool.py")
    [retry] = outline.named("TestPool.test_retry")
    assert outline.tests == outline.named("test_retry") == [retry]
    assert [mark.name for mark in retry.marks] == ["pytest.mark.skip", "slow", "async"]
    assert (outline.symbol_at(7), outline.function_at(7)) == (retry, None)
    assert outline.function_at(10) is retry
    assert outline.function_at(11).parent is retry
    assert outline.symbol_at(13) is None
