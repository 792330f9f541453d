"""One module for each command, with a function `run` that returns the exit code."""

from argparse import Namespace

from ratchets.errors import RatchetError
from ratchets.workspace import Selection


def selection_of(args: Namespace) -> Selection:
    given = vars(args)
    return Selection(
        given.get("base"),
        not given.get("no_merge_base"),
        args.rule,
        given.get("paths", ()),
        given.get("artifacts", False),
    )


def write_document(location: str, text: str, mode: str = "w") -> None:
    """To a file that the user named."""
    try:
        with open(location, mode, encoding="utf-8", errors="backslashreplace", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise RatchetError(f"{location} cannot be written ({error.strerror}); name another file") from error
