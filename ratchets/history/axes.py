"""The marks on a chart's scale."""

import math

from ratchets.sites import number

_MOST_STEPS = 4


def round_ticks(low: float, high: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from at or below `low` to at or above `high`. At least two."""
    step = _round_step((high - low) / _MOST_STEPS) if high > low else 1
    if low == int(low) and high == int(high):
        step = max(step, 1)
    first = math.floor(number(low / step))
    last = max(math.ceil(number(high / step)), first + 1)
    return [number(multiple * step) for multiple in range(first, last + 1)]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= number(least))
