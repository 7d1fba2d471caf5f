"""The words by which a commit's subject tells a fix from other work."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# How Mercurial and Mozilla word a revert, at the start of a title.
BACKOUT = re.compile(r"(?:^|(?<=[:\]-] ))back(?:s|ed|ing)?[ -]?out\b")
# Stated before a colon, as in Conventional Commits and its relatives.
FIX_TYPES = _words("fix fixes fixed bug bugfix hotfix revert")
OTHER_TYPES = _words(
    "feat feature chore refactor perf style build deps release enh maint mnt sty tst bld cleanup "
    "reorg optim regtest regtests"
)
# From gitmoji.dev: a bug, a critical hotfix, a simple fix, a security fix and a revert.
FIX_EMOJI = _words(
    "\U0001f41b \U0001f691 \U0001fa79 \U0001f512 \u23ea "
    ":bug: :ambulance: :adhesive_bandage: :lock: :rewind:"
)
# A feature, a refactoring, docs, speed, layout, tests, lint, a typo, an upgrade and a release.
OTHER_EMOJI = _words(
    "\u2728 \u267b \U0001f4dd \u26a1 \U0001f3a8 \u2705 \U0001f6a8 \u270f \u2b06 \U0001f516 "
    ":sparkles: :recycle: :memo: :zap: :art: :white_check_mark: :rotating_light: :pencil2: "
    ":arrow_up: :bookmark:"
)

FIX = _words(
    "fix fixes fixed fixing bug bugs bugfix bugfixes hotfix defect revert reverts reverted"
)
# These tell of a fix only as the subject's verb: not in "Add a repair command".
FIX_VERBS = _words(
    "repair repairs repaired resolve resolves resolved solve solves solved mend mends mended "
    "rectify rectified remedy unbreak workaround handle preserve"
)
HARM = _words(
    "crash crashes crashed crashing segfault segfaults segv sigsegv npe npes panic panics leak "
    "leaks leaked leaking deadlock deadlocks livelock race races hang hangs hanging regression "
    "corrupt corrupts corrupted corruption overflow underflow overrun oom cve uninitialized "
    "uninitialised deref infinite vulnerability"
)
SYMPTOM = _words(
    "broken breaks broke wrong wrongly incorrect incorrectly erroneous erroneously fails failing "
    "stuck lost loses spurious bogus inconsistent unexpected unexpectedly unable cannot doesnt "
    "isnt cant wont correctly properly prevent prevents prevented throws causes mistakenly "
    "accidentally forever improper should shouldnt dont ensure correct corrected respect honor "
    "honour forget forgot forgets missing ignored ignores failed mismatch"
)
# Before one of these, a word of FIX or HARM names a thing: "fixed point", "overflow menu".
OTHER_SENSES = {
    "fixed": _words("point size sized width length height rate delay precision arity position"),
    "bug": _words("report reports reporter reporting tracker template bounty icon"),
    "fix": _words("suggestion suggestions"),
    "revert": _words("button command option action"),
    "crash": _words("report reports reporter reporting handler dump dumps analytics"),
    "overflow": _words("menu menus button icon hidden auto scroll wrap"),
    "infinite": _words("scroll scrolling list query queries canvas"),
    "regression": _words("model models analysis suite"),
    "race": _words("detector"),
    "leak": _words("detector detection sanitizer"),
    "hanging": _words("indent indents"),
}
# And so it does after one of these: "use a fixed seed", "linear regression".
OTHER_SENSES_AFTER = {
    "fixed": _words("a an the use uses using to with for of from add support"),
    "regression": _words("linear logistic"),
}

# Never a defect of the product, when the subject is about it.
CHORE = _words(
    "typo typos spelling grammar wording doc docs documentation docstring docstrings javadoc "
    "javadocs scaladoc godoc rustdoc doxygen readme changelog manpage test tests testcase "
    "unittest unittests testsuite testing flaky flakey flakiness lint linter linting lints clippy "
    "checkstyle findbugs spotbugs flake8 pylint mypy rubocop gofmt rustfmt ci travis appveyor "
    "license licence copyright deps junit jsdoc"
)
# The same, unless the subject also names harm: "fix crash in comment parser".
LIKELY_CHORE = _words(
    "comment comments formatting style whitespace indentation indent warning warnings build builds "
    "compile compilation compiler makefile cmake example examples nit nits conflict conflicts"
)
# What a product formats for its users: "fix date formatting" is no chore.
FORMATTED = _words(
    "date dates time timestamp duration number numbers float decimal currency price string "
    "output message json url address"
)
ADDITIONS = _words(
    "add adds added adding implement implements implemented introduce introduced support"
)
NEW_WORK = ADDITIONS | _words(
    "allow allowed refactor refactored rename renamed move moved bump upgrade upgraded update "
    "updated improve improved deprecate deprecated document documented simplify simplified cleanup "
    "clean optimize optimized release prepare merge reapply"
)
UPGRADES = _words("bump bumps update updates upgrade upgrades pin release prepare merge")

# "Fix" in Chinese, Japanese and Korean; then "typo", "docs", "comment" and "test".
CJK_FIX = tuple("修复 修復 修正 バグ 不具合 버그".split())
CJK_CHORE = tuple(
    "错别字 錯別字 拼写 文档 文檔 注释 註解 测试 測試 "
    "誤字 タイポ ドキュメント コメント テスト 오타".split()
)
