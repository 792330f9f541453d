"""The value of `--since`."""

import re
from datetime import UTC, datetime

from ratchets.errors import RatchetError
from ratchets.git.repository import Repository

_RELATIVE = r"\d{1,3}[ .](?:hour|day|week|month|year)s?(?:[ .]ago)?"


def moment(repo: Repository, written: str) -> datetime:
    """Git is asked only about a form that it is known to read, since it takes any other text for the present."""
    text = written.strip()
    if re.fullmatch(_RELATIVE, text, re.IGNORECASE):
        option = repo.run("rev-parse", f"--since={text}")
        seconds = int(option.removeprefix("--max-age="))
        now = datetime.now(UTC)
        # Git's count of seconds wraps around before 1970.
        return datetime.fromtimestamp(seconds if seconds <= now.timestamp() else 0, UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError as error:
        remedy = 'write it like 2026-01-31, 2026-01-31T12:00+01:00 or "3 months ago"'
        raise RatchetError(f"--since: `{written}` is no date; {remedy}") from error
