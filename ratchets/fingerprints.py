"""Text with its layout taken out, so that a formatter's output equals its input."""

from hashlib import blake2b

_LAYOUT = dict.fromkeys(map(ord, " \t\f\v\r\ufeff\xa0\"'`,;()\\"))


def squeeze(text: str) -> str:
    """Drop what formatters add, remove or respell, but keep the line breaks."""
    return text.translate(_LAYOUT).lower()


def fingerprint(text: str) -> str:
    return blake2b(squeeze(text).replace("\n", "").encode(errors="replace"), digest_size=8).hexdigest()
