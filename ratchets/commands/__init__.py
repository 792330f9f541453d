"""One module for each command, with a function `run` that returns the exit code."""

from argparse import Namespace

from ratchets.workspace import Selection


def selection_of(args: Namespace) -> Selection:
    """Each command has only some of these options."""
    base_artifacts = getattr(args, "base_artifacts", None)
    return Selection(
        base=getattr(args, "base", None),
        merge_base=not getattr(args, "no_merge_base", False),
        rules=getattr(args, "rule", ()),
        paths=getattr(args, "paths", ()),
        artifacts=getattr(args, "artifacts", False) or base_artifacts is not None,
        base_artifacts=base_artifacts,
    )
