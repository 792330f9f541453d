"""The main job as a function."""

from collections.abc import Sequence
from os import PathLike, fspath

from ratchets import WithoutCurrentFolder
from ratchets.checking import verdict
from ratchets.errors import RatchetError
from ratchets.findings import UNMEASURED, Finding, Verdict
from ratchets.git.repository import Repository
from ratchets.workspace import Selection, opened


def check(
    root: str | PathLike[str] = ".",
    *,
    base: str | None = None,
    merge_base: bool = True,
    staged: bool = False,
    all: bool = False,
    rules: Sequence[str] = (),
    paths: Sequence[str | PathLike[str]] = (),
    artifacts: bool = False,
    base_artifacts: str | PathLike[str] | None = None,
    strict: bool = False,
) -> list[Finding]:
    """What `ratchet check` finds when it runs in the folder `root`, the worst first. It prints nothing.

    The keywords are the command's options. Raises `RatchetError` wherever the command would exit with 2, so a list
    that is returned is always a verdict.
    """
    if isinstance(rules, str) or isinstance(paths, str) or (all and base):
        raise TypeError("`rules` and `paths` are lists, and `all` takes no `base`")
    folder = None if base_artifacts is None else fspath(base_artifacts)
    selection = Selection(
        base, merge_base, rules, [fspath(path) for path in paths], artifacts or folder is not None, folder
    )
    with WithoutCurrentFolder():
        repo = Repository(fspath(root))
        with repo.watching(not staged) as watch, opened(repo, watch) as workspace:
            result = verdict.check(workspace, selection, all, strict)
    return _findings_of(result)


def _findings_of(result: Verdict) -> list[Finding]:
    if result.exit_code == 2:
        raise RatchetError("\n".join(str(finding) for finding in result.findings if finding.code == UNMEASURED))
    return result.findings
