"""One site for each place in the settings that loosens something, with its words and its key."""

from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from ratchets.folders import folder_of
from ratchets.sites import Site
from ratchets.tool_settings.branch import Branch
from ratchets.tool_settings.comparison import Affected
from ratchets.tool_settings.files import Unreadable
from ratchets.tool_settings.lines import Lines
from ratchets.tool_settings.losses import Loss
from ratchets.tool_settings.model import OFF, Place, Role, Setting
from ratchets.tool_settings.untracked import is_not_for_code

_NAMED = 4
_LONGEST_QUOTE, _LONGEST_KEY = 120, 100


class _Cause(NamedTuple):
    """What the losses of one finding have in common."""

    role: Role | None
    """`None` where whole files are no longer checked."""
    path: str
    """The changed file that gets the finding."""
    place: Place | None
    is_gone: bool
    """Whether `place` is the base's, because nothing stands for it in the head."""
    is_certain: bool


class _Group(NamedTuple):
    losses: dict[str, Loss]
    """By the setting's name."""
    files: dict[str, bool]
    """Whether each exists."""


class Findings:
    def __init__(self, branch: Branch) -> None:
        self._branch, self._lines = branch, Lines(branch.head)
        self.sites: list[Site] = []
        self.doubts: list[Site] = []

    def add(self, tool: str, affected: Iterable[Affected]) -> None:
        groups: dict[_Cause, _Group] = {}
        known: dict[tuple[int, int, int], list[_Group]] = {}
        files = list(affected)
        for file in files:
            shared = (id(file.losses), id(file.base), id(file.head))
            if shared not in known:
                known[shared] = self._enter(groups, file)
            for group in known[shared]:
                group.files[file.path] = file.exists
        for cause, group in groups.items():
            self._report(tool, cause, group)

    def add_error(self, error: Unreadable, is_outgrown: bool) -> None:
        """Several tools may stumble over one file, which is named once."""
        words = f"cannot tell whether the settings are laxer, since {error.path} cannot be read: {error.cause}"
        site = Site(error.path, "unreadable", error.line, 1, error.line, detail=words)
        listed = self.sites if is_outgrown else self.doubts
        if site not in listed:
            listed.append(site)

    def _enter(self, groups: dict[_Cause, _Group], file: Affected) -> list[_Group]:
        entered = {}
        for loss in file.losses:
            cause = self._cause(loss, file)
            entered[cause] = groups.setdefault(cause, _Group({}, {}))
            if loss.subject:
                entered[cause].losses.setdefault(loss.subject[1], loss)
        return list(entered.values())

    def _cause(self, loss: Loss, file: Affected) -> _Cause:
        role = loss.subject[0] if loss.subject else None
        written = loss.after.place if loss.after else loss.skipped_by
        place = written or _whole_list(loss.before.place if loss.before else None)
        is_certain = role is not Role.UNKNOWN and all(part.certain for part in (loss, loss.before, loss.after) if part)
        blamed = self._blamed(written or self._still_read(place, file), file)
        return _Cause(role, blamed, place, written is None, is_certain)

    def _still_read(self, gone: Place | None, file: Affected) -> Place | None:
        """A setting that left a shared file is missed there, and not in each file that extends it."""
        return gone if gone and gone.path in file.head.touched and gone.path in self._branch.head.paths else None

    def _blamed(self, written: Place | None, file: Affected) -> str:
        """The setting's own file if the branch changed it, and otherwise the changed file that brought it to bear."""
        candidates = [written.path] if written else []
        for governor in (file.head, file.base):
            if governor.configuration:
                candidates.append(governor.configuration.path)
        touched = sorted(file.head.touched | file.base.touched)
        candidates += [path for path in touched if file.path.startswith(folder_of(path))]
        candidates += touched
        return next((path for path in candidates if path in self._branch.changed), candidates[0])

    def _report(self, tool: str, cause: _Cause, group: _Group) -> None:
        is_certain = cause.is_certain
        if cause.role is None and not any(group.files.values()):
            is_certain = is_certain and self._may_hold_code(cause, group)
            words = _effect_on_later_files(tool, cause)
        else:
            words = _effect(tool, cause, group) + _reason(cause, group)
            if not is_certain and cause.role is not Role.UNKNOWN:
                words = f"cannot tell whether {words}"
        line = self._lines.of(cause.path, cause.place, cause.is_gone)
        key = _key(tool, cause, group)
        site = Site(cause.path, key, line, 1, line, self._lines.end(cause.path, line), detail=words)
        (self.sites if is_certain else self.doubts).append(site)

    def _may_hold_code(self, cause: _Cause, group: _Group) -> bool:
        """Whether a later branch, which changes no setting, could put code where these imagined files are."""
        below = folder_of(cause.path)
        return not all(is_not_for_code(self._branch.head, path, below) for path in group.files)


def _whole_list(place: Place | None) -> Place | None:
    """The entries that one list lost make one finding."""
    return place._replace(says="", item="") if place and place.item else place


def _quotes_before(group: _Group) -> list[str]:
    return sorted({_quote(loss.before.place) for loss in group.losses.values() if loss.before and loss.before.place})


def _effect_on_later_files(tool: str, cause: _Cause) -> str:
    if cause.place is None:
        return f"{tool} has no settings left, and their folder stays"
    return f"{tool} will skip more files under `{_quote(cause.place)}`, though none is tracked yet"


def _effect(tool: str, cause: _Cause, group: _Group) -> str:
    files = _listed([path for path, exists in group.files.items() if exists], 1, "file")
    if cause.role is None:
        return f"{tool} no longer checks {files}" if cause.place else f"{tool} has no settings left for {files}"
    if cause.role is Role.UNKNOWN:
        return f"cannot tell whether {tool} checks less"
    return _laxer_settings(tool, cause, group, f" in {files}" if files else "")


def _laxer_settings(tool: str, cause: _Cause, group: _Group, where: str) -> str:
    losses = [group.losses[name] for name in sorted(group.losses)]
    if cause.role is Role.CHECK and all(not loss.after or loss.after.strictness == OFF for loss in losses):
        return f"{tool} no longer checks {_listed(sorted(group.losses), _NAMED, 'check')}{where}"
    steps = _listed([_step(loss) for loss in losses], _NAMED, "setting")
    if cause.role is Role.EXEMPTION:
        return f"{tool} now lets pass {steps}"
    return f"{tool} eases {steps}{where}"


def _step(loss: Loss) -> str:
    name = loss.subject[1] if loss.subject else ""
    if loss.after and loss.after.role is Role.EXEMPTION and not (loss.before and loss.before.strictness):
        return name if loss.after.strictness == -1 else f"{name} ({loss.after.shown} times)"
    return f"{name} from {_shown(loss.before)} to {_shown(loss.after)}"


def _shown(setting: Setting | None) -> str:
    return setting.shown if setting else "off"


def _reason(cause: _Cause, group: _Group) -> str:
    if cause.place is None:
        return ""
    earlier = [f"`{says}`" for says in _quotes_before(group) if cause.is_gone or says != _quote(cause.place)]
    if cause.is_gone:
        return f": {_listed(earlier, 2, 'setting')} no longer {'applies' if len(earlier) == 1 else 'apply'}"
    if not earlier:
        return f": `{_quote(cause.place)}`"
    return f": `{_quote(cause.place)}`, was {_listed(earlier, 2, 'setting')}"


def _quote(place: Place) -> str:
    says = " ".join(place.says.split())
    return says if len(says) <= _LONGEST_QUOTE else f"{says[:_LONGEST_QUOTE]}..."


def _listed(names: list[str], most: int, noun: str) -> str:
    more = len(names) - most
    if more <= 0:
        return ", ".join(names)
    return f"{', '.join(names[:most])} and {more} more {noun if more == 1 else noun + 's'}"


def _key(tool: str, cause: _Cause, group: _Group) -> str:
    """Another place, another setting or another value gives another key. The files that it reaches do not."""
    says = "no settings"
    if cause.place:
        says = " ".join(cause.place.says.split()) or ",".join(_quotes_before(group))
    parts = [tool, says]
    if group.losses:
        parts.append(",".join(f"{name}={_shown(group.losses[name].after)}" for name in sorted(group.losses)))
    key = ":".join(parts)
    if len(key) <= _LONGEST_KEY:
        return key
    return f"{key[: _LONGEST_KEY - 20]}...{sha256(key.encode(errors='replace')).hexdigest()[:16]}"
