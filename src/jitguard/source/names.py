"""The names by which ecosystems mark their files. Extensions are in lower case.

The facts about generated, vendored and documentation files come from GitHub's Linguist
(github.com/github-linguist/linguist: generated.rb, vendor.yml and documentation.yml). Linguist
hides files from language statistics, where a mistake is cheap. Names that may as well be a
project's own work, such as `cache/`, `deps/`, `external/` and `examples/`, are not taken over.
"""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


SETTINGS_EXTENSIONS = _names(
    # Settings and schemas.
    "json jsonc json5 yaml yml toml ini cfg conf config cnf properties env xml plist lock "
    "entitlements xcconfig tf tfvars hcl nix bicep jsonnet libsonnet cue service socket timer "
    "desktop policy xsd dtd wsdl prefs mf "
    # Build files.
    "mk mak make am ac m4 in cmake gradle sbt bzl bazel gn gni gyp gypi ninja build wrap pro "
    "csproj fsproj vbproj vcxproj pbxproj sln slnx props targets nuspec gemspec podspec cabal spec "
    "dockerfile mod work "
    # Templates and style sheets.
    "html htm xhtml erb haml slim ejs hbs handlebars mustache njk liquid pug jinja jinja2 j2 twig "
    "tpl tmpl template gotmpl ftl vm jsp eex heex xsl xslt xaml ui xib storyboard css scss sass "
    "less styl"
)
SETTINGS_FILES = _names(
    "makefile gnumakefile kbuild kconfig justfile rakefile gemfile podfile fastfile brewfile "
    "pipfile procfile vagrantfile jenkinsfile dockerfile containerfile caddyfile sconstruct "
    "sconscript codeowners cmakelists.txt meson_options.txt meson.options setup.py noxfile.py "
    "package.swift mix.exs build.zig project.clj"
)
SETTINGS_FILES_BY_CASE = _names("BUILD WORKSPACE BUCK")  # "build" is a script
SETTINGS_ENDINGS = (
    ".config.js",
    ".config.mjs",
    ".config.cjs",
    ".config.ts",
    ".config.mts",
    ".gradle.kts",
)
SETTINGS_FOLDERS = _names(".github .gitlab .circleci .buildkite .ci .devcontainer migrations")
PROMPT_FOLDERS = _names("prompt prompts")
PAGE_FOLDERS = _names("pages routes app")
RULE_FOLDERS = _names("security config configs conf settings migrations seeds")
RULE_TABLES = ("ir.", "res.", "policy.")  # Odoo's records, and Casbin's rules
MARKER_FILES = _names("__init__.py py.typed")  # they take effect even when empty

DOC_EXTENSIONS = _names(
    "md markdown mdx rst adoc asciidoc textile rdoc pod org texi texinfo rtf man rd dox "
    "1 2 3 4 5 6 7 8 9"
)
DOC_FILES = _names(  # alone, or before a dot or a hyphen
    "readme changelog changes history news contributing contributors authors maintainers credits "
    "thanks copying copyright license licence unlicense notice patents citation todo"
)
DOC_FOLDERS = _names("doc docs documentation javadoc groovydoc man")
# Where pending release notes are kept, one to a file.
NEWS_FOLDERS = _names("changelog changelogs changelog.d .changeset newsfragments releasenotes")

MEDIA_EXTENSIONS = _names(
    "png jpg jpeg gif webp avif bmp ico icns tif tiff psd xcf ai eps pdf mp3 mp4 m4a mov avi mkv "
    "webm wav ogg oga flac ttf otf woff woff2 eot zip gz tgz bz2 xz zst 7z tar jar war whl bin "
    "exe dll so dylib a o class pyc wasm onnx pt pkl npy npz h5 safetensors parquet sqlite mo "
    "doc docx xls xlsx ppt pptx odt ods odg"
)
DATA_EXTENSIONS = MEDIA_EXTENSIONS | _names(
    "svg csv tsv jsonl ndjson geojson log po pot xlf xliff arb pem crt der pub asc crl"
)
TRANSLATION_FOLDERS = _names("locale locales i18n l10n lang translations localization")
TRANSLATION_EXTENSIONS = _names("json yml yaml properties xml resx strings")

TEST_FOLDERS = _names(
    "test tests testsuite testsuites testdata test-data test_data testcases unittest unittests "
    "e2e cypress __tests__ __test__ __mocks__ __snapshots__ __fixtures__ regress regtest "
    "reg-tests selftests javatests tst"
) | {"test cases"}
# Below one of these, folders spell a package's name, in which "vendor" and "test" are just words.
PACKAGE_ROOTS = _names("java kotlin scala groovy")

LOCK_FILES = (
    *(".lock", ".lockb", ".lockfile", ".lock.json", ".lock.hcl", "-lock.json", "-lock.yaml"),
    *("/npm-shrinkwrap.json", "/go.sum", "/go.work.sum", "/Package.resolved", "/pylock.toml"),
    *("/JuliaManifest.toml", "/Manifest.toml"),
)
GENERATED_FILES = (
    *(".min.js", "-min.js", ".min.css", "-min.css", ".js.map", ".css.map", ".bundle.js"),
    *(".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py"),
    *(".g.dart", ".freezed.dart", ".g.cs", ".feature.cs", "_generated.go", ".gen.go"),
    *(".designer.cs", ".Designer.cs", ".designer.vb", ".Designer.vb", ".generated.ts", ".gen.ts"),
    *(".nib", ".xcworkspacedata", ".xcuserstate", "/.pnp.cjs", "/.pnp.js", "/.pnp.loader.mjs"),
    *("/gradlew", "/gradlew.bat", "/mvnw", "/mvnw.cmd", "/aclocal.m4", "/.secrets.baseline"),
)
GENERATED_FOLDERS = _names("__generated__ .idea .sqlx htmlcov")

VENDORED_FILES = (
    *("/config.guess", "/config.sub", "/ltmain.sh", "/libtool.m4", "/ltoptions.m4", "/ltsugar.m4"),
    *("/ltversion.m4", "/lt~obsolete.m4", "/dotnet-install.sh", "/dotnet-install.ps1"),
)
VENDORED_FOLDERS = _names(
    "vendored _vendor third_party third-party thirdparty ThirdParty 3rdparty 3rdParty 3rd_party "
    "3rd-party node_modules bower_components Godeps .yarn Pods Carthage"
)
# A shop has vendors too. Below one of these, "vendor" is a part of the application.
APPLICATION_FOLDERS = _names(
    "app apps controller controllers model models view views pages routes components screens "
    "services handlers features modules domain api templates"
)
ASSET_FOLDERS = _names("assets static public js javascripts css stylesheets lib libs")
