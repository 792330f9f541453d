"""What GitHub Actions and GitLab CI say about the run."""

import json
import os
from typing import Any, NamedTuple

from ratchets.errors import RatchetError

PULL_REQUEST, PUSH, QUEUE, MERGE_REQUEST = "pull request", "push", "merge queue", "merge request"


class Event(NamedTuple):
    kind: str
    base: str = ""
    """The commit that the event names as the base."""
    branch: str = ""
    """The target branch of a pull request. For a push, the default branch, unless that is what was pushed."""
    head: str = ""
    """The tip of a pull request's own branch."""
    test_merge: str = ""
    on_target: bool = False
    """The default checkout is the target branch, not the pull request."""


def on_github() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def current(needed: bool) -> Event | None:
    """Unless it is `needed`, a payload that cannot be read is taken for an empty one."""
    env = os.environ
    if not on_github():
        base = env.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or env.get("CI_MERGE_REQUEST_DIFF_BASE_SHA")
        return Event(MERGE_REQUEST, base) if base else None
    name, payload = env.get("GITHUB_EVENT_NAME", ""), _payload(env.get("GITHUB_EVENT_PATH"), needed)
    if name.startswith("pull_request") or (not name and env.get("GITHUB_BASE_REF")):
        on_target = name == "pull_request_target"
        return Event(
            PULL_REQUEST,
            _field(payload, "pull_request.base.sha"),
            env.get("GITHUB_BASE_REF") or _field(payload, "pull_request.base.ref"),
            _field(payload, "pull_request.head.sha"),
            "" if on_target else env.get("GITHUB_SHA", ""),
            on_target,
        )
    if name == "merge_group":
        branch = _field(payload, "merge_group.base_ref").removeprefix("refs/heads/")
        return Event(QUEUE, _field(payload, "merge_group.base_sha"), branch)
    if name == "push":
        before, default = _field(payload, "before"), _field(payload, "repository.default_branch")
        elsewhere = _field(payload, "ref") != f"refs/heads/{default}"
        return Event(PUSH, before if before.strip("0") else "", default if elsewhere else "")
    return None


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
