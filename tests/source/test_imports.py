"""Imports lead to the files that the language would find."""

import pytest

from jitguard.source.file_version import version_of
from jitguard.source.imports import links_of
from jitguard.source.modules import Project

TSCONFIG = """{ // as tsc writes it
  "compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"], "money": ["src/lib/money.ts"],}}
}"""
FILES = dict.fromkeys(
    """
    backend/app/__init__.py backend/app/rates.py backend/app/json.py a/utils.py b/utils.py
    web/src/lib/money.ts web/src/lib/index.js pool/a.go pool/a_test.go
    core/src/main/java/shop/Rates.java gem/lib/shop/rates.rb
    crate/src/lib.rs crate/src/rates.rs crate/src/tax/mod.rs
    """.split(),
    "",
) | {
    "web/tsconfig.json": TSCONFIG,
    "bad/tsconfig.json": '{"compilerOptions": {"paths": [1]}}',
    "go.mod": "module example.com/shop\n",
    "crate/Cargo.toml": '[package]\nname = "the-shop"\n',
}
RATES, MONEY = "backend/app/rates.py", "web/src/lib/money.ts"
JAVA, RUST = "core/src/main/java/shop/Rates.java", "crate/src/rates.rs"


def links(path, code):
    project = Project(FILES, lambda path: FILES[path].encode())
    return links_of(path, version_of(path, code.encode()).reading.lines, project)


@pytest.mark.parametrize(
    ("path", "code", "file", "name", "alias"),
    [
        ("tests/t.py", "from app.rates import a as b", RATES, "a", "b"),
        ("tests/t.py", "import app.rates", RATES, "", "app.rates"),
        ("backend/app/x.py", "from . import rates", RATES, "", "rates"),
        ("backend/app/x/y.py", "from .. import rates", RATES, "", "rates"),
        ("backend/app/x/y.py", "from ..rates import (\n  a,  # why\n)", RATES, "a", "a"),
        ("backend/app/x.py", "from app import a", "backend/app/__init__.py", "a", "a"),
        ("b/main.py", "import utils", "b/utils.py", "", "utils"),
        ("c/main.py", "from a.utils import *", "a/utils.py", "*", "*"),
        ("web/src/a.ts", "import {\n  a as b,\n} from './lib/money.js'", MONEY, "a", "b"),
        ("web/src/a.ts", "import * as m from '@/lib/money'", MONEY, "", "m"),
        ("web/src/a.ts", "export * from 'money'", MONEY, "*", "*"),
        ("web/src/a.ts", "import type { A } from 'src/lib/money'", MONEY, "A", "A"),
        ("web/src/a.js", "const { a: b } = require('./lib')", "web/src/lib/index.js", "a", "b"),
        ("main.go", 'import (\n\tp "example.com/shop/pool"\n)', "pool/a.go", "", "p"),
        ("main.go", 'import "example.com/shop/pool"', "pool/a.go", "", "pool"),
        ("pool/b.go", "package pool", "pool/a.go", "*", ""),
        ("A.java", "import shop.Rates;", JAVA, "", "Rates"),
        ("A.java", "import static shop.Rates.find;", JAVA, "find", "find"),
        ("core/src/test/java/shop/A.java", "package shop;", JAVA, "*", "*"),
        ("gem/spec/a.rb", "require 'shop/rates'", "gem/lib/shop/rates.rb", "", ""),
        ("gem/lib/a.rb", 'require_relative "shop/rates"', "gem/lib/shop/rates.rb", "", ""),
        ("crate/src/lib.rs", "mod rates;", RUST, "", "rates"),
        ("crate/src/tax/mod.rs", "use super::{rates::{find as f}};", RUST, "find", "f"),
        ("crate/src/tax/vat.rs", "use crate::rates::{self};", RUST, "", "rates"),
        ("crate/tests/a.rs", "use the_shop::rates::*;", RUST, "*", "*"),
    ],
)
def test_an_import_is_resolved(path, code, file, name, alias):
    assert [link[:3] for link in links(path, code)] == [([file], name, alias)]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("backend/app/x.py", "import rates, json"),
        ("c/main.py", "import utils\nfrom django.utils import timezone"),
        ("a/main.py", 'code = """\nimport utils\n"""\n# import utils'),
        ("other/a.ts", "import { a } from '@/lib/money'"),
        ("bad/a.ts", "import { a } from 'money'"),
        ("web/src/a.ts", "const code = `import { a } from './lib/money'`"),
        ("main.go", 'import "example.com/other/pool"'),
        ("crate/src/lib.rs", "use std::fmt;\nuse serde;"),
    ],
)
def test_what_only_looks_alike_leads_nowhere(path, code):
    assert not any(link.files for link in links(path, code))


def test_each_name_has_its_own_line():
    assert [link.line for link in links("a.py", "import a\nfrom b import (\n c,\n d)")] == [1, 3, 4]
