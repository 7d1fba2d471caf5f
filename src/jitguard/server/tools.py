"""The tools. Each is the arguments of one call, and its docstring is what the agent reads."""

from typing import TextIO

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

    def answer(self, repo: Repo, stream: TextIO) -> None:
        raise NotImplementedError


class CheckChange(Call):
    """Check a change against this repository's history: whether it undoes an earlier fix, repeats
    what was reverted, drops a fix's test or removes what is still used, and how risky it is.
    Call it after editing and before committing. Nothing needs to be staged."""

    revision: str = Field(
        "",
        description="A commit, or a range such as main..HEAD as one change. "
        "Leave it out for everything that is not yet committed.",
    )

    def answer(self, repo: Repo, stream: TextIO) -> None:
        with repo.pipeline() as pipeline:
            selected = pipeline.select_one(self.revision or None, not self.revision, None)
            if not selected.size:
                request = Request([self.revision]) if self.revision else Request(worktree=True)
                print(f"Nothing was checked: {request.why_empty}.", file=stream)
                return
            agent.write_check(pipeline.score(selected).read_whole(), pipeline.settings, stream)


class ListHotspots(Call):
    """List the files and functions that keep being fixed. For a file or a line, list the fixes
    whose lines still stand there. Call it before you rewrite or simplify code that looks odd."""

    path: str = Field("", description="A file or folder, absolute or from the repository's root.")
    line: int | None = Field(
        None, ge=1, description="A line of that file as it is on disk now, with your edits."
    )

    def answer(self, repo: Repo, stream: TextIO) -> None:
        agent.write_hotspots(repo.hotspots(self.path or ".", self.line), stream)


TOOLS: dict[str, type[Call]] = {"check_change": CheckChange, "hotspots": ListHotspots}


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
