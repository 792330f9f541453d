"""What records admit, and how they follow their debt."""

from ratchets.compare.inputs import HeadSide
from tests.compare.support import NEW, OLD, Branch, record, recorded
from tests.support import casts, lines

CASTS, CAP = "type-assertions", {"max": 5}


def after_merge(branch, kind, base, changes, **more):
    """A later branch, whose base has the records of this one."""
    head = branch.inputs.baselines.head
    baseline = head._replace(records=[each._replace(reason=OLD) for each in head.records])
    return Branch(kind, base, changes, baseline=baseline, is_kept=branch.inputs.baselines.is_kept, **more)


def test_a_new_record_admits_its_amount_and_an_old_one_nothing():
    base, head = {"a.py": casts("a")}, {"a.py": casts(*"abc")}
    for added, figures in ((1, {"a.py": (3, 2)}), (2, {})):
        assert Branch(CASTS, base, head, head_baseline=recorded({}, record(NEW, "a.py cast", added))).figures == figures
    assert Branch(CASTS, base, head, baseline=recorded({}, record(OLD, "a.py cast", 2))).figures == {"a.py": (3, 1)}


def test_two_new_records_add_up_and_what_is_not_needed_is_dropped():
    records = record(NEW, "a.py cast", 1), record(OLD, "a.py cast", 5)
    branch = Branch(CASTS, {}, {"a.py": casts(*"abc")}, baseline=recorded(), head_baseline=recorded({}, *records))
    assert branch.codes == ["accepted a.py cast", "accepted a.py cast", "stale a.py cast"]
    assert (branch.entries, branch.records) == ({}, [("new", "a.py cast", 1, 0), ("old", "a.py cast", 2, 0)])


def test_accept_tells_growth_from_unrecorded_debt():
    branch = Branch(CASTS, {"a.py": casts(*"abc")}, {"a.py": casts(*"abcde")}, baseline=recorded({"a.py cast": 2}))
    assert branch.accepted().codes == ["accepted a.py cast"]
    assert (branch.entries, branch.records) == ({"a.py cast": 2}, [("new", "a.py cast", 2, 1)])


def test_accept_takes_unrecorded_debt_for_want_of_growth():
    branch = Branch("line-cap", {"a.py": lines(9), "b.py": lines(5)}, {}, settings=CAP)
    assert branch.codes == ["inherited a.py lines"]
    assert (branch.accepted().codes, branch.records) == (["accepted a.py lines"], [("new", "a.py lines", 0, 4)])
    assert after_merge(branch, "line-cap", {"a.py": lines(9)}, {}, settings=CAP).codes == []
    assert after_merge(branch, "line-cap", {"a.py": lines(10)}, {}, settings=CAP).codes == ["inherited a.py lines"]


def test_a_file_that_crosses_its_cap_is_recorded_from_the_bases_size():
    branch = Branch("line-cap", {"a.py": lines(4)}, {"a.py": lines(7)}, baseline=recorded(), settings=CAP).accepted()
    assert (branch.entries, branch.records) == ({"a.py lines": 4}, [("new", "a.py lines", 3, 0)])
    later = after_merge(branch, "line-cap", {"a.py": lines(7)}, {"a.py": lines(8)}, settings=CAP).accepted()
    assert (later.entries, later.records) == ({"a.py lines": 7}, [("new", "a.py lines", 1, 0)])


def test_of_new_names_only_those_beyond_the_total_get_a_record():
    read = "import os\nos.getenv('{}')\n".format
    branch = Branch("env-vars", {"a.py": read("A")}, {"a.py": read("B") + read("C")}, baseline=recorded({"A": 1}))
    assert branch.accepted().codes == ["accepted B"]
    assert (branch.entries, branch.records) == ({"C": 1}, [("new", "B", 1, 0)])


def test_a_floor_records_what_was_lost():
    base, baseline = {"test_a.py": "assert a\nassert b\n"}, recorded({"test_a.py assertion": -2})
    branch = Branch("test-assertions", base, {"test_a.py": "assert a\n"}, baseline=baseline).accepted()
    assert branch.codes == ["accepted test_a.py assertion"]
    assert (branch.entries, branch.records) == ({"test_a.py assertion": -2}, [("new", "test_a.py assertion", 1, 0)])
    later = after_merge(branch, "test-assertions", {"test_a.py": "assert a\n"}, {})
    assert (later.codes, later.records) == ([], [("old", "test_a.py assertion", 1, 0)])


def test_a_new_record_follows_each_of_its_sites():
    head = Branch(CASTS, {}, {"a.py": casts(*"abc")}, baseline=recorded()).accepted().inputs.baselines.head
    changes = {"a.py": casts("a"), "b.py": casts("b", "other"), "c.py": casts("c"), "copy.py": casts("c")}
    branch = Branch(CASTS, {}, changes, baseline=recorded(), head_baseline=head)
    assert branch.growth == ["b.py:3", "copy.py:2"]
    assert [place for _, place, _, _ in branch.records] == ["a.py cast", "b.py cast", "c.py cast"]


def test_a_new_record_follows_the_lines_that_left_its_file():
    head = Branch("line-cap", {}, {"a.py": lines(8)}, settings=CAP).accepted().inputs.baselines.head
    for changes, growth in (
        ({"b.py": lines(4) + lines(4, "other")}, []),
        ({"b.py": lines(3) + lines(5, "other")}, ["b.py:1"]),
        ({"a.py": lines(1), "b.py": lines(8)}, []),
        ({"a.py": lines(5), "b.py": lines(8)}, ["b.py:1"]),
    ):
        assert Branch("line-cap", {}, changes, head_baseline=head, settings=CAP).growth == growth


def test_an_old_record_goes_with_its_own_site_and_outlasts_the_others():
    merged = {"a.py": casts("a", "b", "new")}
    branch = Branch(CASTS, {"a.py": casts("a", "b")}, merged, baseline=recorded({"a.py cast": 2})).accepted()
    for names, entries, places in (
        (["a", "b"], {"a.py cast": 2}, []),
        (["new"], {}, ["a.py cast"]),
        (["a", "b", "edited"], {"a.py cast": 2}, ["a.py cast"]),
    ):
        later = after_merge(branch, CASTS, merged, {"a.py": casts(*names)})
        assert (later.entries, [place for _, place, _, _ in later.records]) == (entries, places)


def test_an_old_record_is_divided_as_its_sites_part():
    merged = {"a.py": casts(*"abc"), "twin.py": casts("c")}
    branch = Branch(CASTS, {"twin.py": casts("c")}, merged, baseline=recorded({"twin.py cast": 1})).accepted()
    later = after_merge(branch, CASTS, merged, {"a.py": casts("a"), "b.py": casts("b")})
    assert (later.entries, later.records) == (
        {"twin.py cast": 1},
        [("old", "a.py cast", 1, 0), ("old", "b.py cast", 1, 0)],
    )


def test_a_record_without_marks_is_lowered_last_and_follows_a_move():
    base, baseline = {"a.py": casts(*"abc")}, recorded({"a.py cast": 1}, record(OLD, "a.py cast", 1, 1))
    lowered = Branch(CASTS, base, {"a.py": casts("a")}, baseline=baseline)
    assert (lowered.entries, lowered.records) == ({}, [("old", "a.py cast", 1, 0)])
    moved = Branch(CASTS, base, {"a.py": "", "b.py": casts(*"abc")}, baseline=baseline)
    assert (moved.entries, moved.records) == ({"b.py cast": 1}, [("old", "b.py cast", 1, 1)])


def test_a_reason_without_an_amount_stays_while_its_cell_has_debt():
    base, baseline = {"a.py": casts("a", "b")}, recorded({"a.py cast": 2}, record(OLD, "a.py cast"))
    assert Branch(CASTS, base, {"a.py": casts("a")}, baseline=baseline).records == [("old", "a.py cast", 0, 0)]
    assert Branch(CASTS, base, {"a.py": ""}, baseline=baseline).records == []


def test_records_stay_where_nothing_is_known():
    head = recorded({}, record(OLD, "a.py cast", 1), record(NEW, "a.py cast", 2))
    branch = Branch(CASTS, {}, {}, baseline=recorded({}, head.records[0]), head_baseline=head)
    assert len(branch.replacing(head=HeadSide([], lambda cell: False)).records) == 2
