"""One module for each command, with a function `run` that returns the exit code."""

from argparse import Namespace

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
