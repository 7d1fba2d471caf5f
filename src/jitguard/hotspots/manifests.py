"""Package manifests, which list a project's dependencies.

Most fixes there raise a version to mend another project's defect, so they are no hotspots. A
build script that is a program, such as build.gradle or setup.py, is not among them.
"""

_NAMES = frozenset(
    "go.mod go.work package.json pnpm-workspace.yaml bower.json deno.json composer.json "
    "Cargo.toml pyproject.toml Pipfile setup.cfg environment.yml environment.yaml Gemfile Podfile "
    "Cartfile Package.swift pom.xml ivy.xml dependencies.gradle versions.gradle packages.config "
    "Directory.Packages.props paket.dependencies pubspec.yaml mix.exs rebar.config deps.edn "
    "project.clj Project.toml stack.yaml package.yaml cpanfile vcpkg.json conanfile.txt "
    "build.zig.zon MODULE.bazel Chart.yaml .pre-commit-config.yaml".split()
)
_ENDINGS = (
    *(".versions.toml", ".gemspec", ".podspec", ".nuspec", ".cabal"),
    *(".csproj", ".fsproj", ".vbproj"),
)


def is_manifest(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    is_for_pip = name.endswith((".txt", ".in")) and (
        "requirements" in name or name.startswith("constraints") or folder.endswith("requirements")
    )
    return is_for_pip or name in _NAMES or name.endswith(_ENDINGS)
