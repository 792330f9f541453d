- id: ratchet
  name: ratchet
  description: Refuse a commit that adds debt to its branch.
  entry: ratchet check --staged --base auto
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
