"""Law 5: growth needs a written reason."""

import re

import pytest

from tests.support import CAP, CASTS, ENV_VARS, SUPPRESSIONS, casts, lines

RULE = "type-assertions"
ACCEPTED = (0, "accepted notice")
SAFE = "  # SAFETY: parsed above\n"


def test_the_format_of_a_record(repo):
    repo.adopt(SUPPRESSIONS + ENV_VARS, {"a.py": ""})
    repo.write({"a.py": "import os  # noqa: F401\nos.getenv('HOME')\n"})
    repo.accept(reason='Needed for "plugins"')
    (file,) = repo.record_files()
    reason_id = re.fullmatch(r"needed-for-plugins-(\w{8})\.toml", file.name)[1]
    assert re.sub(r'sites = "\w{6}"|# \w{100}', "MARK", file.read_text()) == (
        f'version = 2\nid = "{reason_id}"\nreason = "Needed for \\"plugins\\""\n\n'
        'files.suppressions."a.py"."noqa:F401" = { added = 1, MARK }\n\n'
        "scope.env-vars.HOME = { added = 1 }\n\n"
        "# Filler, so that git does not take this record for a renamed one:\nMARK\nMARK\nMARK\n"
    )
    assert repo.git("status", "--porcelain", "baselines") == "?? baselines/accepted/"


def test_a_record_admits_its_amounts_and_no_more(repo):
    repo.adopt(CASTS + CAP, {"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b") + lines(4)})
    assert repo.accept().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == (ACCEPTED, (0,))
    repo.write({"a.py": casts("a", "b", "c") + lines(4), "b.py": casts("d")})
    assert repo.check().growth == ["a.py:1", "a.py:4", "b.py:2"]


def test_accepted_inherited_debt_admits_no_growth(repo):
    repo.adopt(CASTS)
    repo.land({"a.py": casts("a")})
    repo.accept()
    assert repo.records() == [("agreed in review", f"{RULE} a.py cast", 0, 1)]
    repo.write({"a.py": casts("a", "b")})
    assert repo.check().growth == ["a.py:3"]


@pytest.mark.parametrize("trick", ["nothing", "raise", "copy", "rename", "repoint", "reword"])
def test_an_old_record_buys_nothing(repo, trick):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b")})
    repo.accept()
    repo.merge_to_main()
    (file,) = repo.record_files()
    text, other = file.read_text(), "baselines/accepted/other.toml"
    name = f"baselines/accepted/{file.name}"
    tricks = {
        "nothing": {},
        "raise": {name: text.replace("added = 1", "added = 9")},
        "copy": {other: text},
        "rename": {name: None, other: text},
        "repoint": {name: text.replace("a.py", "b.py")},
        "reword": {name: text.replace("agreed", "discussed")},
    }
    repo.write({"a.py": casts("a", "b", "c"), "b.py": casts("d")} | tricks[trick])
    assert repo.check().growth == ["a.py:4", "b.py:2"]


def test_the_same_words_may_be_a_new_reason(repo):
    repo.adopt(CASTS + CAP)
    for names in ("abcde", "abcdef"):
        repo.write({"a.py": casts(*names)})
        repo.accept()
        assert (repo.check().verdict, repo.check_all().verdict) == (ACCEPTED, (0,))
        repo.merge_to_main()


def test_a_record_that_is_not_needed_any_more_is_stale(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"a.py": casts("a", "b")})
    repo.accept()
    repo.write({"a.py": casts("a")})
    assert repo.check().verdict == (1, "stale error")
    assert (repo.prune().status, repo.git("status", "--porcelain")) == (0, "")


@pytest.mark.parametrize("baseline", ["true", "false"])
def test_for_an_amount_a_newer_record_replaces_the_older(repo, baseline):
    repo.adopt(CAP + f"baseline = {baseline}\n", {"a.py": lines(4)})
    for size in (6, 7, 9):
        repo.write({"a.py": lines(size)})
        repo.accept(reason=f"up to {size}")
        assert (repo.check().verdict, repo.check_all().verdict) == (ACCEPTED, (0,))
        repo.merge_to_main()
    assert [record[:3] for record in repo.records()] == [("up to 9", "line-cap a.py lines", 2)]


def test_accepting_twice_on_a_branch_covers_both_times(repo):
    repo.adopt(CAP, {"a.py": lines(6)})
    for size in (7, 9):
        repo.write({"a.py": lines(size)})
        repo.git("add", "--all")
        repo.run("accept", "--staged", "--reason", "a table")
        repo.commit()
    assert repo.check().verdict == ACCEPTED


@pytest.mark.parametrize("is_merged", [False, True], ids=["on the branch", "on main"])
@pytest.mark.parametrize(
    ("config", "text"),
    [(CAP, lines(9)), (CAP + "baseline = true\n", lines(9)), (CASTS, casts("a")), (SUPPRESSIONS, "# ruff: noqa\nx\n")],
    ids=["lines", "lines with a baseline", "a site", "a file-wide site"],
)
def test_a_record_follows_its_renamed_file_and_goes_with_its_debt(repo, config, text, is_merged):
    repo.adopt(config)
    repo.write({"a.py": text})
    repo.accept()
    if is_merged:
        repo.merge_to_main()
    repo.write({"a.py": None, "b.py": text})
    assert repo.check().growth == []
    if is_merged:
        repo.merge_to_main()
    assert repo.prune().status == repo.check().status == 0
    assert repo.check_all().verdict == (0,)
    assert [place.split()[1] for _, place, _, _ in repo.records()] == ["b.py"]
    repo.write({"b.py": ""})
    repo.prune()
    assert not (repo.root / "baselines/accepted").exists()


def test_a_record_admits_nothing_in_an_unrelated_file(repo):
    repo.adopt(CASTS + CAP)
    repo.write({"a.py": casts("a") + lines(9)})
    repo.accept()
    repo.write({"a.py": None, "b.py": casts("other") + lines(9, "other")})
    assert repo.check().growth == ["b.py:1", "b.py:2"]


def test_a_record_follows_its_own_site_and_no_other(repo):
    repo.adopt(CASTS, {"a.py": casts("old", "older") + lines(9)})
    repo.write({"a.py": casts("old", "older", "new") + lines(9)})
    repo.accept()
    repo.merge_to_main()
    repo.write({"a.py": casts("old", "new") + lines(9)})
    repo.prune()
    assert (repo.entries(RULE), repo.records()[0][1:]) == ({"a.py cast": 1}, (f"{RULE} a.py cast", 1, 0))
    repo.write({"a.py": casts("old") + lines(9), "b.py": casts("new")})
    repo.prune()
    assert (repo.entries(RULE), repo.records()[0][1:]) == ({"a.py cast": 1}, (f"{RULE} b.py cast", 1, 0))
    assert repo.check().verdict == repo.check_all().verdict == (0,)


def test_accept_takes_only_what_was_named_and_not_other_peoples_debt(repo):
    repo.adopt(CASTS + CAP, {"legacy.py": lines(9)})
    repo.land({"theirs.py": casts("t")})
    repo.write({"a.py": casts("a"), "b.py": casts("b")})
    assert repo.accept("a.py").status == 0
    assert repo.check().growth == ["b.py:2"]
    assert repo.accept().status == 0
    assert [place for _, place, _, _ in repo.records()] == [f"{RULE} a.py cast", f"{RULE} b.py cast"]


def test_accepting_in_a_file_that_a_site_left_records_both_files(repo):
    repo.adopt(CASTS, {"a.py": casts("a", "b")})
    repo.write({"a.py": casts("a", "new"), "b.py": casts("b")})
    assert repo.accept().status == 0
    assert (repo.check().verdict, repo.check_all().verdict) == (ACCEPTED, (0,))


def test_frozen_admits_no_reason(repo):
    repo.adopt(CASTS + 'mode = "frozen"\n')
    repo.write({"a.py": casts("a")})
    assert (repo.accept().status, repo.records()) == (1, [])
    record = f'version = 2\nid = "1"\nreason = "please"\nfiles.{RULE}."a.py".cast.added = 1\n'
    repo.write({"baselines/accepted/please.toml": record})
    assert repo.check().verdict == (1, "baseline-raised error", "growth error")


@pytest.mark.parametrize("reason", [" \n", ".", "#12"])
def test_a_reason_holds_a_word(repo, reason):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a")})
    assert (repo.accept(reason=reason).status, repo.records()) == (2, [])
    repo.write(
        {"baselines/accepted/a.toml": f'version = 2\nid = "1"\nreason = "."\nfiles.{RULE}."a.py".cast.added = 1\n'}
    )
    assert repo.check().growth == ["a.py:2"]


def test_prune_of_the_index_keeps_a_record_that_is_not_staged(repo):
    repo.adopt(CASTS, {"a.py": casts("a")})
    repo.write({"b.py": casts("b")})
    repo.accept()
    repo.write({"a.py": ""})
    repo.git("add", "a.py")
    assert repo.prune("--staged").status == 0
    assert (repo.entries(RULE), len(repo.records())) == ({}, 1)


@pytest.mark.parametrize("mode", ["shrink", "forbid"])
def test_a_new_exemption_is_shown_once(repo, mode):
    repo.adopt(CASTS + f'mode = "{mode}"\n', {"a.py": lines(9)})
    repo.write({"a.py": lines(9) + casts("a").rstrip() + SAFE})
    (finding,) = repo.check().findings()
    assert [finding[key] for key in ("code", "severity", "line", "reason")] == [
        "accepted",
        "notice",
        11,
        "parsed above",
    ]
    repo.merge_to_main()
    for files in ({"a.py": casts("edited").rstrip() + SAFE}, {"a.py": lines(9), "b.py": casts("a").rstrip() + SAFE}):
        repo.write(files)
        assert repo.check().verdict == (0,)


@pytest.mark.parametrize("exempted", ["a", "a_edited"])
def test_an_exemption_frees_no_room_and_pays_nothing(repo, exempted):
    repo.adopt(CASTS + "baseline = false\n", {"a.py": casts("a") + lines(9)})
    head = casts(exempted).rstrip() + SAFE + lines(9)
    repo.write({"a.py": head})
    assert "| type-assertions | 1 | 0 | 0 | 0 |" in repo.run("check", "--base", "main", "--format", "markdown").out
    repo.write({"a.py": head + "b = cast(str, other())\n"})
    assert repo.check().growth == ["a.py:12"]


def test_an_allow_comment_is_shown_with_its_reason(repo):
    repo.adopt('[rules.references]\nnames = ["print"]\n')
    repo.write({"a.py": "print(1)  # ratchet: allow[references] this is the command's output\n"})
    assert [(f["code"], f["reason"]) for f in repo.check().findings()] == [("accepted", "this is the command's output")]


@pytest.mark.parametrize("bounds", ["", "min = 0\nmax = 1\n"])
def test_an_exempted_name_frees_no_room_in_its_total(repo, bounds):
    repo.adopt("[rules.names]\nregex = 'flag_(\\w+)'\n" + bounds, {"a.py": "flag_a\n"})
    repo.write({"a.py": "flag_a  # ratchet: allow[names] it is about to go\nflag_b\nflag_c\n"})
    assert {(f["current"], f["allowed"]) for f in repo.check().findings("growth")} == {(2, 1 if bounds else 0)}


def test_a_prune_against_head_keeps_what_the_branch_needs_against_main(repo):
    repo.adopt("[rules.test-assertions]\n", {"test_a.py": "assert a\n"})
    repo.write({"test_a.py": None})
    repo.accept()
    repo.commit()
    assert (repo.run("prune", "--staged").status, repo.check().verdict) == (0, ACCEPTED)
    repo.merge_to_main()
    assert (repo.prune().status, repo.records()) == (0, [])


def test_a_renamed_rule_takes_its_records_along(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a")})
    repo.accept()
    repo.merge_to_main()
    repo.git("mv", f"baselines/{RULE}.toml", "baselines/casts.toml")
    repo.write({"ratchet.toml": f'[rules.casts]\nkind = "{RULE}"\n'})
    assert (repo.prune().status, repo.check().verdict, repo.check_all().verdict) == (0, (0,), (0,))
    assert repo.records() == [("agreed in review", "casts a.py cast", 1, 0)]


def test_a_reason_stays_with_its_edited_site_when_another_is_paid(repo):
    repo.adopt(CASTS, {"a.py": casts("old") + lines(9)})
    repo.write({"a.py": casts("old") + lines(9) + "new = cast(int, x)\n"})
    repo.accept()
    repo.merge_to_main()
    repo.write({"a.py": casts() + lines(9) + "new = cast(int, edited)\n"})
    repo.prune()
    assert (repo.entries(RULE), len(repo.records())) == ({}, 1)


@pytest.mark.parametrize("is_merged", [False, True], ids=["on the branch", "on main"])
def test_a_record_follows_both_parts_of_a_split(repo, is_merged):
    first, second = lines(20, "first"), lines(20, "second")
    repo.adopt(CAP)
    repo.write({"a.py": first + second})
    repo.accept()
    if is_merged:
        repo.merge_to_main()
    repo.write({"a.py": first, "b.py": second})
    assert (repo.prune().status, repo.check().status, repo.check_all().verdict) == (0, 0, (0,))


def test_the_words_of_a_deleted_exemption_do_not_hide_a_new_one(repo):
    repo.adopt(CASTS, {"a.py": casts("a").rstrip() + SAFE + lines(20)})
    repo.write({"a.py": casts() + lines(20) + "b = cast(int, other)" + SAFE})
    assert repo.check().verdict == ACCEPTED


def test_an_old_record_stays_old_under_another_rules_name(repo):
    repo.adopt(CASTS)
    repo.write({"a.py": casts("a")})
    repo.accept()
    repo.merge_to_main()
    (file,) = repo.record_files()
    file.write_text(file.read_text().replace(RULE, "casts"))
    repo.write({"ratchet.toml": f'[rules.casts]\nkind = "{RULE}"\ntests = true\n', "a.py": casts("a", "b")})
    repo.run("init")
    assert repo.check().growth == ["a.py:3"]
