"""The ways in which a run ends without a verdict."""


class RatchetError(Exception):
    """Nothing could be checked. The message names the cause and the remedy."""


class GitFailed(RatchetError):
    """Git could not say what a file holds, which must never be taken for a file that is absent or broken."""


class Unmeasurable(Exception):
    """One file cannot be measured. The message is the cause and the remedy, without the path."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


class PastLimit(Unmeasurable):
    """The file may be valid, and is larger or deeper than ratchet reads."""


class BadSetting(Exception):
    """A rule's key fits the schema and still cannot be used, such as a regex that does not compile."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}")
        self.key, self.cause = key, cause
