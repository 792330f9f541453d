"""Which way a setting is stricter."""

import pytest

from ratchets import strictness
from ratchets.strictness import Effect

AS_STRICT, UNKNOWN, LOOSER = Effect.AS_STRICT, Effect.UNKNOWN, Effect.LOOSER


@pytest.mark.parametrize(
    ("old", "new", "effect"),
    [
        (2, 3, LOOSER),
        (3, 2, AS_STRICT),
        (None, 1, LOOSER),
        (None, 0, AS_STRICT),
        (1, None, AS_STRICT),
        ("9%", "10 %", LOOSER),
        ("10%", "9%", AS_STRICT),
        (5, "1%", UNKNOWN),
        ("1%", 5, UNKNOWN),
        (0, "1%", LOOSER),
        ("1%", 0, AS_STRICT),
        ({"a": 2, "b": 2}, {"a": 1, "b": 3}, LOOSER),
        ({"a": 2, "b": 2}, {"a": 2}, AS_STRICT),
        ({"a": 2}, {"a": 2, "b": 1}, LOOSER),
        (2, {"a": 2}, AS_STRICT),
        (2, {"a": 3}, LOOSER),
        ({"a": 2}, 1, LOOSER),
    ],
)
def test_a_lower_figure_is_stricter(old, new, effect):
    assert strictness.lower(old, new) == effect


@pytest.mark.parametrize(
    ("old", "new", "effect"),
    [
        (None, ["a"], AS_STRICT),
        (["a"], ["b", "a"], AS_STRICT),
        (["a"], None, LOOSER),
        (["a", "b"], ["a"], LOOSER),
        (["noqa:E501"], ["noqa:*"], UNKNOWN),
        (["noqa:E501"], ["other", "noqa"], UNKNOWN),
        (["noqa:E501", "b"], ["noqa"], LOOSER),
        (["os.path"], ["os"], UNKNOWN),
        (["src/a"], ["src/"], UNKNOWN),
        (["ossuary"], ["os"], LOOSER),
        (["(a)"], ["a"], UNKNOWN),
        (["a"], ["(a)"], UNKNOWN),
        (["a"], ["a", "!a.b"], LOOSER),
        (["a", "!a.b"], ["a"], UNKNOWN),
        (["a", "!a.b"], ["a", "!a.b", "c"], UNKNOWN),
    ],
)
def test_a_longer_list_of_what_is_watched_is_stricter(old, new, effect):
    assert strictness.longer(old, new) == effect


def test_a_shorter_list_of_what_is_free_is_stricter():
    assert (strictness.shorter(["a"], []), strictness.shorter([], ["a"])) == (AS_STRICT, LOOSER)


def test_choices_and_switches():
    mode = strictness.first_of("frozen", "shrink")
    assert (mode("frozen", "shrink"), mode("shrink", "frozen")) == (LOOSER, AS_STRICT)
    assert strictness.true(True, None) == LOOSER
    assert strictness.true(False, True) == strictness.true(False, None) == AS_STRICT


def test_a_setting_may_be_strictest_or_loosest_when_it_is_left_out():
    absent, present = strictness.absent_or(strictness.none), strictness.present_and(strictness.none)
    assert (absent(None, "a"), absent("a", None), absent("a", "b")) == (LOOSER, AS_STRICT, UNKNOWN)
    assert (present(None, "a"), present("a", None), present("a", "b")) == (AS_STRICT, LOOSER, UNKNOWN)


def test_a_setting_may_loosen_only_by_being_added():
    assert (strictness.looser_if_added(None, "a"), strictness.looser_if_added("a", "b")) == (LOOSER, UNKNOWN)
