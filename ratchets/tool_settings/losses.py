"""What one file loses from one configuration to another."""

from typing import NamedTuple

from ratchets.tool_settings.model import OFF, Configuration, Place, Role, Setting, Settings


class Loss(NamedTuple):
    """One way in which a file is checked less. With neither setting, it is not checked at all."""

    before: Setting | None
    after: Setting | None
    skipped_by: Place | None = None
    """With neither setting and no place, the tool's configuration is gone."""
    certain: bool = True

    @property
    def subject(self) -> tuple[Role, str] | None:
        setting = self.before or self.after
        return (setting.role, setting.name) if setting else None


class Side(NamedTuple):
    """What holds for the file in one snapshot."""

    configuration: Configuration
    path: str
    settings: Settings


def laxer(base: Side, head: Side) -> list[Loss]:
    pairs = []
    for key, before in base.settings.items():
        after = head.settings.get(key) or head.configuration.at_head(head.path, before, base.settings)
        pairs.append(Loss(before, after))
    for key, after in head.settings.items():
        if key not in base.settings:
            pairs.append(Loss(base.configuration.at_base(base.path, after, head.settings), after))
    return [loss for loss in pairs if _is_laxer(loss) and _is_in_force(loss, base.settings, head.settings)]


def removal(before: Settings) -> list[Loss]:
    """What is lost when no settings are left. If they asked for nothing beyond the defaults, that may be nothing."""
    demands = [setting for setting in before.values() if _is_demand(setting)]
    if not demands:
        return []
    return [Loss(None, None, None, any(setting.place for setting in demands))]


def _is_demand(setting: Setting) -> bool:
    if setting.role is Role.LIMIT:
        return setting.place is not None
    return setting.role is Role.CHECK and setting.strictness > OFF


def _is_in_force(loss: Loss, before: Settings, after: Settings) -> bool:
    required = {(Role.CONDITION, side.requires) for side in (loss.before, loss.after) if side and side.requires}
    return all(key in before and key in after for key in required)


def _is_laxer(loss: Loss) -> bool:
    before, after = loss.before, loss.after
    role = loss.subject[0] if loss.subject else None
    if role is Role.UNKNOWN:
        return not (before and after and before.shown == after.shown)
    if role is Role.LIMIT and not (before and after):
        return False
    return (after.strictness if after else OFF) < (before.strictness if before else OFF)
