"""What GitHub Actions and GitLab CI say about the run."""

import json
import os
from typing import Any, NamedTuple

from ratchets.errors import RatchetError

PULL_REQUEST = "pull request"
PUSH = "push"
QUEUE = "merge queue"
OTHER = "event"
"""Any other GitHub event, such as a schedule or a manual run. It names no base."""
MERGE_REQUEST = "merge request"
"""GitLab's. All the others are GitHub's."""


class Event(NamedTuple):
    kind: str
    base: str = ""
    """The commit that the event names as the base."""
    target: str = ""
    """The branch that a pull request or a merge queue goes into."""
    default_branch: str = ""
    head: str = ""
    """The tip of a pull request's own branch."""
    commit: str = ""
    """What is checked out unless the workflow says otherwise: for a pull request, its test merge."""
    on_default_branch: bool = False
    """It is a push to the default branch, or `pull_request_target`, whose `commit` is that branch's tip."""

    def is_named_by(self, ref: str) -> bool:
        """Whether a ref is the event's base, or a spelling of its target branch."""
        spellings = [start + self.target for start in ("", "origin/", "refs/heads/", "refs/remotes/origin/")]
        return bool(ref) and ref in (self.base, *spellings)


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def current(needed: bool) -> Event | None:
    """Unless it is `needed`, a payload that cannot be read is taken for an empty one."""
    if on_github():
        return _on_github(_payload(os.environ.get("GITHUB_EVENT_PATH"), needed))
    base = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or os.environ.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
    return Event(MERGE_REQUEST, base) if base else None


def _on_github(payload: Any) -> Event | None:
    name = os.environ.get("GITHUB_EVENT_NAME", "")
    target = os.environ.get("GITHUB_BASE_REF", "")
    if name.startswith("pull_request") or (target and not name):
        return Event(
            PULL_REQUEST,
            base=_field(payload, "pull_request.base.sha"),
            target=target or _field(payload, "pull_request.base.ref"),
            head=_field(payload, "pull_request.head.sha"),
            commit=os.environ.get("GITHUB_SHA", ""),
            on_default_branch=name == "pull_request_target",
        )
    if name == "merge_group":
        target = _field(payload, "merge_group.base_ref").removeprefix("refs/heads/")
        return Event(QUEUE, base=_field(payload, "merge_group.base_sha"), target=target)
    if name == "push":
        return _push(payload)
    return Event(OTHER, default_branch=_default_branch(name, payload)) if name else None


def _push(payload: Any) -> Event:
    before = _field(payload, "before")
    default = _field(payload, "repository.default_branch")
    return Event(
        PUSH,
        base=before if before.strip("0") else "",  # All zeros for a new branch.
        default_branch=default,
        on_default_branch=_field(payload, "ref") == f"refs/heads/{default}",
    )


def _default_branch(event_name: str, payload: Any) -> str:
    named = _field(payload, "repository.default_branch")
    if not named and event_name == "schedule":  # It always runs on that branch, and its payload may be bare.
        return os.environ.get("GITHUB_REF", "").removeprefix("refs/heads/")
    return named


def _payload(location: str | None, needed: bool) -> Any:
    if not location:
        return {}
    try:
        with open(location, "rb") as file:
            return json.load(file)
    except (OSError, ValueError) as error:
        if not needed:
            return {}
        raise RatchetError(f"the event in {location} cannot be read ({error}); check GITHUB_EVENT_PATH") from error


def _field(value: Any, dotted: str) -> str:
    for name in dotted.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""
