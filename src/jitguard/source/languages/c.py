"""C, C++, Objective-C, and the languages that share their preprocessor."""

from jitguard.source.heads import (
    ANGLE,
    BRACE,
    CURLY,
    LINE,
    NAME,
    NO_KEYWORD,
    ROUND,
    WORD,
    WORD_START,
    Heads,
    function,
    test,
    type_,
    variable,
)
from jitguard.source.languages.pieces import BLOCK, C_COMMENTS, C_TOKENS, DOUBLE, JOINT
from jitguard.source.naming import DECLARATION, Naming
from jitguard.source.switches import EARLY_RETURN, Switches
from jitguard.source.syntax import Grammar, Syntax, between, compiled, each_with

_DIRECTIVE = rb"\n[ \t]*+(?P<start>#[ \t]*+(?P<word>\w*+)[ \t]*+\w*+)(?:[^\n\\]++|\\.)*+"
_OWNER = rb"(?P<owner>(?:%s(?:%s)?::){1,6})?" % (WORD, ANGLE)
_NAME = rb"(?P<name>operator ?(?:\(\)|[^\s(]{1,9})|~?%s)" % WORD
_INITIALISERS = rb":(?:\s*+[\w:]++(?:%s)?\s*+(?:%s|%s)\s*+,?){1,200}+" % (ANGLE, ROUND, CURLY)
_TRAILER = (
    rb"(?:(?:const|noexcept|override|final|try|throw|&|__\w++)(?: ?%s)?\s*+"
    rb"|(?<!\n)[A-Z_]{4,}+(?:%s)?\s*+|->[^{};=]{1,200}+){0,6}+(?:%s)?\s*+"
) % (ROUND, ROUND, _INITIALISERS)


def hide_directives(code: bytes) -> bytes:
    """Also an #else that opens or closes a brace, as its #if has done the same.

    A #define keeps its name, and its value becomes a string.
    """
    shown = bytearray(code)
    done = depth = 0
    alternatives: list[tuple[int, int] | None] = []  # for each open #if: its #else, and the depth
    for found in compiled(_DIRECTIVE).finditer(code):
        word = found["word"]
        depth += code.count(b"{", done, found.start()) - code.count(b"}", done, found.start())
        start, done = found.end("start") if word == b"define" else found.start("start"), found.end()
        if word.startswith(b"if"):
            alternatives.append(None)
        elif word in (b"elif", b"else", b"endif") and alternatives:
            if (ended := alternatives.pop()) and ended[1] != depth:
                start, depth = ended
            if word != b"endif":
                alternatives.append((done, depth))
        shown[start:done] = (b'"' if word == b"define" else b" ") * (done - start)
    return bytes(shown)


_HEADS = Heads(
    (
        test(  # GoogleTest, Catch2, Check and Boost
            LINE + rb"(?P<mark>TEST(?:_[FP]|_CASE)?|START_TEST|BOOST_AUTO_TEST_CASE)"
            rb'\(\s*+(?P<name>"++|[^()]++)[^()]*+\)(?:\s*+%s)?' % BRACE
        ),
        test(LINE + rb"(?:static )?void (?P<name>test\w++) ?%s\s*+%s" % (ROUND, BRACE)),
        function(
            rb"%s(?<!::)%s%s%s\s*+%s\s*+%s%s"
            % (WORD_START, NO_KEYWORD, _OWNER, _NAME, ROUND, _TRAILER, BRACE)
        ),
        type_(
            rb"\b(?:class|struct|union|enum) ++(?:class )?(?:[A-Z_]{4,}+ (?=\w))?(?:\w++::)*+%s"
            rb"(?: final)?\s*+(?::[^{};()]{1,300}+)?%s" % (NAME, BRACE)
        ),
        variable(LINE + rb"(?P<mark>#[ \t]*+define)[ \t]++" + NAME + rb'(?P<body>"*+)'),
    ),
    modifiers=b"static|extern|inline|virtual",
    has_semicolons=True,
    can_nest=False,
    hide=hide_directives,
)

C = Syntax(
    "C",
    (
        rb"//(?:[^\n\\]++|\\.)*+",
        BLOCK,
        between(rb'"(?<=R")(?P<tag>\w{0,16})\(', rb'\)(?P=tag)"'),
        DOUBLE,
        rb"'(?<![0-9]')(?:[^'\\\n]|\\[^\n]){1,8}'",
        rb"<(?<=include <)[^>\n]*+>?",
        JOINT,
    ),
    C_COMMENTS,
    C_TOKENS,
    Grammar.C,
    imports=rb"#[ \t]*+(?:include|import)[ \t]*+\0[^\0]*+\0|using [\w:]++;",
    naming=Naming(
        declaration=DECLARATION + rb"|\s+NAME,",
        has_stand_in=rb"\w::~?\w+\(|^\s+\w",  # a header may declare a class's member
        private=rb"\bstatic |#\s*define",
        is_global=True,
    ),
    switches=Switches(
        skip_statement=r"GTEST_SKIP\(|" + EARLY_RETURN, unseen_head=r"TEST.*\bDISABLED_"
    ),
    has_plain_blocks=True,
    extensions="c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh mm ino cppm ixx metal "
    "glsl hlsl wgsl",
    other_files=".vert .frag .proto .dts .dtsi",
    test_files=each_with("*_test *_tests *_unittest *-test *.test", "c cc cpp cxx h hpp m mm"),
    heads=_HEADS,
)
