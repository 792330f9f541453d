"""`ratchet check`."""

from argparse import Namespace

from ratchets.checking.verdict import check
from ratchets.commands import selection_of
from ratchets.commands.output import refuse_bad_output, show_verdict
from ratchets.workspace import Workspace


def run(workspace: Workspace, args: Namespace) -> int:
    refuse_bad_output(workspace.repo, args.output)
    verdict = check(workspace, selection_of(args), args.all, args.strict)
    show_verdict(workspace.repo, verdict, args.format, args.output)
    return verdict.exit_code
