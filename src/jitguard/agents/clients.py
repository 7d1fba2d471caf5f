"""What each coding agent calls things, and how it wants to be answered."""

import json
from enum import Enum, auto
from typing import NamedTuple


class Moment(Enum):
    PROMPT = auto()  # the user has spoken, and the agent has not acted yet
    TOOL = auto()  # a tool has run
    END = auto()  # the agent wants to end its turn
    RESUMED = auto()  # a held turn goes on, which some clients announce as a prompt


class Reply(NamedTuple):
    to_agent: str = ""  # at the end of a turn, this holds it
    to_user: str = ""


class Client(NamedTuple):
    file: str  # of its settings, from the repository's root
    events: dict[str, Moment]
    tools: str  # a pattern for those that can change files
    first_step: str  # what the user has to do before the client runs a new hook
    is_personal: bool = False  # whether the file is meant to stay out of commits
    hold: str = "block"
    is_flat: bool = False  # Copilot's format, where the others share Claude Code's

    def entry(self, event: str, command: str) -> dict[str, object]:
        """For the event's list in the settings."""
        matcher = {"matcher": self.tools} if self.events[event] is Moment.TOOL else {}
        if self.is_flat:
            return {**matcher, "type": "command", "bash": command}
        return {**matcher, "hooks": [{"type": "command", "command": command}]}

    def output(self, event: str, reply: Reply) -> str:
        if reply.to_user and self.is_flat:
            return json.dumps({"type": "progress", "message": reply.to_user})
        if reply.to_user:
            return json.dumps({"systemMessage": reply.to_user})
        if self.events[event] is Moment.END:
            return json.dumps({"decision": self.hold, "reason": reply.to_agent})
        context = {"additionalContext": reply.to_agent}
        if self.is_flat:
            return json.dumps(context)
        return json.dumps({"hookSpecificOutput": {"hookEventName": event, **context}})


CLIENTS = {
    "claude": Client(
        ".claude/settings.local.json",
        {
            "UserPromptSubmit": Moment.PROMPT,
            "PostToolUse": Moment.TOOL,
            "PostToolUseFailure": Moment.TOOL,  # a command may edit a file and then fail
            "Stop": Moment.END,
        },
        "^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$",
        "start Claude Code anew",
        is_personal=True,
    ),
    "codex": Client(
        ".codex/hooks.json",
        {"UserPromptSubmit": Moment.PROMPT, "PostToolUse": Moment.TOOL, "Stop": Moment.END},
        "^(Bash|apply_patch|mcp__.*)$",
        "start Codex anew, and trust this folder and the hooks when it asks, or under /hooks",
    ),
    "gemini": Client(
        ".gemini/settings.json",
        {"BeforeAgent": Moment.PROMPT, "AfterTool": Moment.TOOL, "AfterAgent": Moment.END},
        "^(run_shell_command|replace|write_file|mcp_.*)$",
        "start Gemini CLI anew, and trust this folder if it asks",
        hold="deny",
    ),
    "copilot": Client(
        ".github/hooks/jitguard.json",
        {"userPromptSubmitted": Moment.PROMPT, "postToolUse": Moment.TOOL, "agentStop": Moment.END},
        "^(.*bash|.*powershell|create|edit|str_replace_editor|apply_patch|.*-.*)$",
        "start Copilot CLI anew, and trust this folder if it asks",
        is_flat=True,
    ),
}
