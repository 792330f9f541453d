"""The commands that messages advise. Each carries the options of the run, so that it works as it is printed."""

import re
from collections.abc import Sequence
from functools import cached_property

from ratchets.git.base import AUTO
from ratchets.workspace import Selection, Workspace

PRUNE = "`ratchet prune`"
ACCEPT = "`ratchet accept --reason TEXT`"


class Advice:
    def __init__(self, workspace: Workspace, selection: Selection, has_base: bool) -> None:
        self._workspace, self._selection, self._has_base = workspace, selection, has_base

    def completed(self, text: str, rule: str | None = None, path: str | None = None) -> str:
        """`text`, with the options added to each command in it. `accept` is narrowed to a rule and a file."""
        if "`ratchet " not in text:
            return text

        def with_options(command: re.Match[str]) -> str:
            words = list(self._options)
            if command[0] == ACCEPT and rule and not self._selection.rules:
                words += ["--rule", rule]
            if command[0] == ACCEPT and path:
                words.append(self._as_typed(path))
            folder = self._workspace.repo.prefix.removesuffix("/")
            return f"`{command[0].strip('`')}{_joined(words)}`" + (f" in {folder}" if folder else "")

        return re.sub(f"{PRUNE}|{ACCEPT}", with_options, text)

    @cached_property
    def _options(self) -> list[str]:
        selection = self._selection
        words = ["--staged"] if self._workspace.staged else []
        if base := self._base():
            words += ["--base", base]
        if not selection.merge_base:
            words.append("--no-merge-base")
        for rule in selection.rules:
            words += ["--rule", rule]
        if selection.base_artifacts:
            words += ["--base-artifacts", selection.base_artifacts]
        if selection.artifacts:
            words.append("--artifacts")
        return words

    def _base(self) -> str | None:
        """A check without a base may run where none can be found, and `prune` and `accept` need one."""
        if self._has_base or self._selection.base:
            return self._selection.base
        if self._workspace.trunk is None:
            return "HEAD"
        return AUTO if self._workspace.staged else None

    def _as_typed(self, path: str) -> str:
        from posixpath import relpath

        typed = relpath(f"/{path}", f"/{self._workspace.repo.prefix}")
        return f"./{typed}" if typed.startswith("-") else typed


def _joined(words: Sequence[str]) -> str:
    from shlex import quote

    return "".join(f" {quote(word)}" for word in words)
