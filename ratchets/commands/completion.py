"""`ratchet completion`."""

from argparse import Namespace

import shtab

from ratchets.arguments import parser


def run(args: Namespace) -> int:
    print(shtab.complete(parser(), args.shell))
    return 0
