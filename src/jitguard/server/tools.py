"""The tools. Each is the arguments of one call, and its docstring is what the agent reads."""

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jitguard.api import Repo
from jitguard.assess.selection import Request
from jitguard.errors import JitguardError
from jitguard.report import agent


class Call(BaseModel):
    model_config = ConfigDict(extra="forbid", str_max_length=4096)

    folder: str = Field(
        "", description="Where you are working, if that is another worktree or repository."
    )

    def answer(self, repo: Repo) -> list[str]:
        raise NotImplementedError


class CheckChange(Call):
    """Check a change against this repository's history: whether it undoes an earlier fix, repeats
    what was reverted, drops a fix's test or removes what is still used; which fixes it
    rewrites, with their tests; how risky it is; and which tests to run first.
    Call it after editing and before committing. Nothing needs to be staged."""

    revision: str = Field(
        "",
        description="A commit, or a range such as main..HEAD as one change. "
        "Leave it out for everything that is not yet committed.",
    )

    def answer(self, repo: Repo) -> list[str]:
        with repo.pipeline() as pipeline:
            selected = pipeline.select_one(self.revision or None, not self.revision, None)
            if not selected.size:
                request = Request([self.revision]) if self.revision else Request(worktree=True)
                return [f"Nothing was checked: {request.why_empty}."]
            report = pipeline.score_with_tests(selected).read_whole()
            return agent.on_check(report, pipeline.settings)


class ListHotspots(Call):
    """List the files and functions that keep being fixed. For a file or a line, list the fixes
    whose lines still stand there. Call it to choose what to test or review."""

    path: str = Field("", description="A file or folder, absolute or from the repository's root.")
    line: int | None = Field(
        None, ge=1, description="A line of that file as it is on disk now, with your edits."
    )

    def answer(self, repo: Repo) -> list[str]:
        return agent.on_hotspots(repo.hotspots(self.path or ".", self.line))


class WhatToKeep(Call):
    """List each fix that still stands in a function or some lines, why it was made, and its tests.
    Call it before you rewrite or simplify code, above all code that looks odd."""

    path: str = Field(description="A file, absolute or from the repository's root.")
    function: str | None = Field(None, description="A function's name, such as Pool.take.")
    line: int | None = Field(
        None, ge=1, description="In place of a function, the first line as it is on disk now."
    )
    end: int | None = Field(None, ge=1, description="The last line, if it is not the first.")

    def answer(self, repo: Repo) -> list[str]:
        found = repo.hotspots(self.path, self.line, end=self.end, function=self.function or None)
        if found.standing is None:
            raise JitguardError(f"'{self.path}' is a folder: name a file")
        return agent.on_what_to_keep(found)


TOOLS: dict[str, type[Call]] = {
    "check_change": CheckChange,
    "hotspots": ListHotspots,
    "what_to_keep": WhatToKeep,
}


def read_call(name: str, arguments: dict[str, object]) -> Call:
    if name not in TOOLS:
        raise JitguardError(f"no tool '{name}'; the tools are {', '.join(TOOLS)}")
    tool = TOOLS[name]
    if unknown := [each for each in arguments if each not in tool.model_fields]:
        known = ", ".join(tool.model_fields)
        raise JitguardError(f"{name} has no argument '{unknown[0]}'; its arguments are {known}")
    if broken := [each for each, value in arguments.items() if "\0" in str(value)]:
        raise JitguardError(f"{broken[0]}: input should hold no null character")
    given = {each: value for each, value in arguments.items() if value is not None}
    try:
        return tool.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise JitguardError(f"{first['loc'][0]}: {first['msg'].lower()}") from error
