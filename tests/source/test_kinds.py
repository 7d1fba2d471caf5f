import pytest
from hypothesis import given
from hypothesis import strategies as st

from jitguard.source.kinds import Kind, is_media, kind_of, why_left_out

KINDS = {
    Kind.CODE: """
        src/main/java/tls/CipherSuite.java src/main/java/shop/AbTest.java src/TestRunner.cs
        src/main/java/org/shop/test/Runner.java pkg/kube/pod_spec.go api/openapi_spec.py
        spec/parser.go src/builtins/test.rs src/latest/contest.c src/ab-tests/assign.ts
        lib/testing/client.py mytool tools/deploy exe/shop bin/Deploy bin/changes bin/python3.9
        build src/history.py src/License.java src/docs/editor.ts pkg/dockerfile.go train.ipynb
        views/Row.razor unknown.xyz doc/man_docs.go docs/api/render.go
    """,
    Kind.SETTINGS: """
        Makefile Makefile.am Dockerfile Dockerfile.dev CMakeLists.txt pkg/BUILD pom.xml .env
        requirements.txt build.gradle.kts vite.config.ts deploy/app.yaml spec/openapi.yaml
        .github/workflows/test.yml shop.spec views/row.erb mail/templates/welcome.txt
        db/migrate/1_add_tax.rb shop/migrations/0001_initial.py config/license.json
        prompts/system.md src/pages/about.mdx src/routes/a/+page.md VERSION.txt
        sale/security/ir.model.access.csv sale/data/res.country.csv config/limits.tsv
    """,
    Kind.TEST: """
        tests/helper.py pkg/pool_test.go pkg/testdata/a.json shop/test_tax.py conftest.py
        src/test/java/org/shop/Fakes.java app/src/androidTest/java/Robot.kt
        lib/src/commonTest/kotlin/Fakes.kt src/integrationTest/java/Db.java
        src/java/test/org/shop/DbTest.java
        ShopTests/Helper.swift src/Shop.Api.Tests/Helper.cs gems/core/spec/support/helper.rb
        spec/models/tax_spec.rb src/cart.test.tsx src/cart.spec.ts src/__tests__/cart.js
        db/pool_unittest.cc t/basic.t integration-tests/run.sh tests/logo.png
    """,
    Kind.DOCS: """
        README README.md pkg/LICENSE LICENSE-MIT NOTES.txt docs/conf.py Documentation/a.txt
        guide/start.rst man/shop.1 changelog/12.bugfix prompts/README.md docs/pages/a.mdx
        pages/tar.md
    """,
    Kind.DATA: "logo.PNG icons/cart.svg data/rates.csv po/de.po src/locales/de.json docs/a.png",
}


@pytest.mark.parametrize("kind", Kind)
def test_kinds(kind):
    assert {path: kind_of(path) for path in KINDS[kind].split() if kind_of(path) is not kind} == {}


def test_code_and_settings_are_the_product():
    assert [kind for kind in Kind if kind.is_product] == [Kind.CODE, Kind.SETTINGS]


def test_media_has_no_lines_to_miss():
    assert is_media("art/logo.PNG")
    assert not is_media("art/logo.svg")
    assert not is_media("bin")


@pytest.mark.parametrize(
    ("reason", "paths"),
    [
        ("lock file", "Cargo.lock web/package-lock.json go.sum .terraform.lock.hcl"),
        ("generated", "a.min.js api/a.pb.go src/routeTree.gen.ts src/__generated__/a.ts gradlew"),
        ("vendored", "vendor/a.c src/third_party/a.c app/assets/vendor/a.js ios/Pods/A/a.m"),
        ("vendored", "services/cart/vendor/github.com/a/b.go app/node_modules/a/a.js"),
        (None, "app/controllers/vendor/orders.js src/main/java/shop/vendor/Order.java"),
        (None, "java/com/shop/vendor/Order.java vendor.py cache/pool.go src/lock.c notgo.sum"),
    ],
)
def test_what_is_left_out(reason, paths):
    assert {why_left_out(path) for path in paths.split()} == {reason}


def test_attributes_overrule_the_lists():
    assert why_left_out("a.c", b"set", b"unspecified") == "generated"
    assert why_left_out("a.c", b"unspecified", b"true") == "vendored"
    assert why_left_out("Cargo.lock", b"false", b"unspecified") is None
    assert why_left_out("vendor/a.c", b"unspecified", b"unset") is None


@given(st.lists(st.sampled_from(["/", ".", "-", "1", "a", "é", "\n", "com", "vendor", "txt"])))
def test_any_path_under_tests_is_a_test_and_under_vendor_is_left_out(parts):
    path = "".join(parts)
    assert kind_of(path) is not Kind.TEST
    assert kind_of(f"tests/{path}") is Kind.TEST
    assert why_left_out(f"vendor/{path}") == "vendored"
