"""What is in a folder, and which folders a branch renamed."""

import pytest

from ratchets.folders import FolderMoves, below, folders_holding


@pytest.mark.parametrize(
    ("renames", "staying", "path", "place"),
    [
        ({"a/x.py": "b/x.py"}, [], "b/new.py", "a/new.py"),
        ({"a/x.py": "b/y.py"}, [], "b/", "a/"),
        ({"a/src/x.py": "b/lib/x.py"}, [], "b/tsconfig.json", "a/tsconfig.json"),
        ({"a/src/x.py": "b/lib/x.py"}, [], "b/lib/deep/new.py", "a/src/deep/new.py"),
        ({"a/x.py": "packages/b/x.py"}, [], "packages/c/new.py", "packages/c/new.py"),
        ({"a/x.py": "b/x.py"}, [], "b.py", "b.py"),
        ({"a/x.py": "b/x.py"}, ["a/y.py"], "b/new.py", "b/new.py"),
        ({"a/x.py": "b/x.py"}, ["b/y.py"], "b/new.py", "b/new.py"),
        ({"a/x.py": "c/x.py", "b/y.py": "c/y.py", "b/z.py": "c/z.py"}, [], "c/new.py", "b/new.py"),
        ({"a/x.py": "c/x.py", "b/y.py": "c/y.py", "b/z.py": "c/z.py"}, ["b/w.py"], "c/new.py", "c/new.py"),
    ],
)
def test_a_new_folder_was_the_one_that_most_of_its_files_left_if_that_is_gone(renames, staying, path, place):
    moves = FolderMoves(renames, folders_holding([*renames, *staying]), folders_holding([*renames.values(), *staying]))
    assert moves.place_at_base(path) == place


def test_a_folder_holds_nothing_of_those_whose_names_start_alike():
    paths = sorted(["a", "a.py", "a-b/x.py", "a/!.py", "a/b/x.py", "a/\U0001f600.py", "a0/x.py", "ab/x.py"])
    assert below("a/", paths) == ["a/!.py", "a/b/x.py", "a/\U0001f600.py"]
