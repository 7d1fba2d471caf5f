"""Ruby, and Crystal."""

import re
from collections.abc import Iterator

from jitguard.source.heads import LINE, NAME, Heads, function, group, test, type_, variable
from jitguard.source.languages.pieces import (
    DATA_SECTION,
    DECLARED_ENCODING,
    HASH_IN_DOUBT,
    PASSED_REGEX,
    REGEX,
    SCRIPT,
    UPPER_HEREDOC,
)
from jitguard.source.modules import QUOTED, Import, Modules, Project, nearest
from jitguard.source.naming import Naming
from jitguard.source.switches import EARLY_RETURN, SKIP_MARK, Switches
from jitguard.source.syntax import (
    SHEBANG,
    SPACED,
    Syntax,
    between,
    delimited,
    each_with,
    first_on_line,
    to_line_end,
)


def _block_of(callee: bytes) -> bytes:
    """RSpec's and Minitest's blocks. One in braces may have no name."""
    return (
        LINE
        + (
            rb"(?P<mark>(?:RSpec\.)?(?:%s))(?=[ (])[ (]*+"
            rb'(?P<name>"++|(?=\{|do\b)|[:A-Z][^\s,()]*+|(?P<computed>[\w.]++(?=\)? do\b)))'
            rb"(?:,\s*+(?P<options>(?:,\s*+|(?! do\b)[^\n]){1,300}+))?"
        )
        % callee
    )


_HEADS = Heads(
    (
        function(LINE + rb"(?:\w++ )?def (?:\w++\.)?(?P<name>[^\s(;]++)"),
        type_(LINE + rb"(?:class|module) (?:\w*+::)*+" + NAME),
        group(_block_of(rb"[xf]?(?:describe|context|feature)|shared_examples(?:_for)?")),
        test(_block_of(rb"[xf]?(?:it|specify|example|scenario)|test|its")),
        variable(LINE + rb"(?P<name>[A-Z]\w*+) *+=(?![=~>])"),
    ),
    test_name="test_",
)
_LOAD_PATH = ("lib", "spec", "test")


def _imports(text: str) -> Iterator[Import]:
    for each in re.finditer(rf"\b(?:require(_relative)?[ (]|autoload[ (]:\w++, ){QUOTED}", text):
        yield Import(("./" if each[1] else "") + each["module"], "", "", each.end())


def _files(module: str, importer: str, project: Project) -> list[str]:
    name = f"{module.removesuffix('.rb')}.rb"
    if module.startswith("."):
        return project.first_of([f"{importer}/../{name}"])
    paths = [path for folder in _LOAD_PATH for path in project.ending_with(f"{folder}/{name}")]
    return nearest(paths, importer)


RUBY = Syntax(
    "Ruby",
    (
        between(first_on_line(b"=begin"), rb"\n=end"),
        to_line_end(rb"#(?<=\s#)(?![{$@])"),
        rb"\?(?<=[\s(\[]\?)[\"'#](?![\w\"'])",  # a character, as ?"
        *SCRIPT[1:],
        UPPER_HEREDOC,
        *(REGEX, PASSED_REGEX, HASH_IN_DOUBT),
        delimited(rb"%(?<![\w)]%)[qQwWiIrx]", b"/|!"),
        rb"%(?<![\w)]%)[qQwWiIrx]?(?:\([^)]*+\)?|\[[^\]]*+\]?|\{[^}]*+\}?)",
    ),
    (b"#", b"=begin"),
    SPACED,
    directives=(b"#!", b"# frozen_string_literal", b"# encoding"),
    imports=rb"require(?:_relative)? \0[^\0]*+\0",
    modules=Modules(_imports, _files),
    naming=Naming(
        declaration=rb".*(?:\bdef (?:self\.)?|(?<!:):|alias )NAME\b|.*\bNAME(?::(?!:)| = )",
        makes_names=rb"define_method|method_missing",
        is_global=True,
        has_implicit_this=True,
    ),
    switches=Switches(
        skip_mark=SKIP_MARK
        + r"|.*(?:\b(?:skip|pending):(?:true|[\"'])|(?:^|,):(?:skip|pending)\b)",
        focus_mark=r"f(?:it|describe|context|specify|example)\b|.*(?:\bfocus:true|(?:^|,):focus\b)",
        skip_statement=r"(?:skip|pending)(?: ?\(?\0[^\0]*\0\)?)?[ \t]*$|" + EARLY_RETURN,
        collected=r"(?:_(?:spec|test)|(?:^|/)(?:test|spec)_[^/]*)\.(?:rb|cr)$",
        set_up="setup",
    ),
    extensions="rb rake cr",
    other_files=".gemspec .podspec .ru Gemfile Rakefile Podfile Vagrantfile Fastfile ruby",
    test_files=each_with("*_test spec/*", "rb cr"),
    openings=(SHEBANG, DECLARED_ENCODING),
    lookalikes=(DATA_SECTION,),
    heads=_HEADS,
)
