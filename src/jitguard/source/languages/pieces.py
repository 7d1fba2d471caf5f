"""The comments, strings and tokens that several languages have in common."""

from jitguard.source.heads import brackets
from jitguard.source.syntax import (
    Lookalike,
    after_space,
    between,
    heredoc,
    long_quoted,
    nested,
    quoted,
    to_line_end,
    tokens_with,
    with_holes,
)

DOUBLE, SINGLE = quoted(b'"'), quoted(b"'")
LONG_DOUBLE, LONG_SINGLE = long_quoted(b'"'), long_quoted(b"'")
SLASHES, BLOCK = to_line_end(b"//"), rb"/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
HASH, SPACED_HASH = to_line_end(b"#"), after_space(b"#")
JOINT = rb"\\\n"
ESCAPE = rb"\\."
TIGHT_JOINT = rb"\\(?<=\S\\)\n[ \t]*+"  # only the next line's indentation ends the word
HOLE = brackets(rb"\{", rb"\}", 3, plain=rb"[^{}\n]++")
CALL = brackets(rb"\(", rb"\)", 3, plain=rb"[^()\n]++")
INTERPOLATED = with_holes(rb"\$%s|\\%s" % (HOLE, CALL), ends_with_line=True)
TRIPLE = (long_quoted(b'"""'), long_quoted(b"'''"))
RAW_TRIPLE = between(b'"""', b'"{3,}')
CHARACTER = rb"'(?:[^'\\\n]|[\x80-\xff]{2,4}|\\[^\n][^'\n]{0,8})'"
NESTED_BLOCK = nested(rb"/\*", rb"\*/")
DASHES = to_line_end(b"--")
C_COMMENTS = (b"//", b"/*")
C_TOKENS = tokens_with(rb"\+\+|--|::|\?[?.]|define[ \t]++\w++\(")
DOTTED_IMPORT = rb"import [\w.* ]++;?"
# A slash starts a regular expression, unless it follows a value.
REGEX = (
    rb"/(?!(?<=\s/)>)(?:(?<![\w)\]}\"'`<+]/)(?<![\w)\]}\"'`] /)|(?<=return /)|(?<=case /))"
    rb"(?:[^/\\\[\n]++|\\[^\n]|\[(?:[^\]\\\n]++|\\[^\n])*+\]?)*+/?"
)
# After a value too, if it is used as one: `if (a) /b/.test(c)`, or `split /a/` in Ruby and Perl.
_SHORT_REGEX = rb"(?:[^/\\\n]|\\[^\n]){1,200}+/"
APPLIED_REGEX = rb"/%s[a-z]*+(?=\.(?:test|exec)\()" % _SHORT_REGEX
PASSED_REGEX = rb"/(?<=\w /)(?![\s=])" + _SHORT_REGEX
# A hash between two slashes may be in one, so the rest of its line counts.
HASH_IN_DOUBT = to_line_end(rb"/(?! [\w($@])[^/\n\"'#]*+#(?<=\s#)[^/\n]*+/")


def _template(inner: bytes) -> bytes:
    code = rb"(?:'[^'\n]{0,9}'|\"[^\"\n]{0,9}\"|\{[^{}`]*+\}|%s|[^}])*+" % inner
    return rb"`(?:[^`\\$]++|\\.|\$\{%s|\$)*+`?" % code


TEMPLATE_STRING = _template(_template(long_quoted(b"`")))

SCRIPT = (SPACED_HASH, ESCAPE, rb"\$[\"']", with_holes(b"#" + HOLE), LONG_SINGLE)
UPPER_HEREDOC = heredoc(b"<<[-~]?", rb"(?:[A-Z_]|(?<=[-~])[a-z])\w*+")
SHELL_HEREDOC = heredoc(rb"<<(?<!<<<)-? ?", rb"[^\W\d]\w*+", end=rb"\t*+(?P=tag)(?=\r?\n|[)`])")
DATA_SECTION = Lookalike(rb"\n__(?:END|DATA)__\r?\n(.*)", (b"DATA",))  # the program reads it
DECLARED_ENCODING = rb"(?:[^\n]*+\n)??[ \t]*+#[^\n]{0,200}coding[:=] *+(?!(?i:utf-?8))([\w.-]++)"
