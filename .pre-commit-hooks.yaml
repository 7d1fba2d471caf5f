- id: jitguard
  name: jitguard
  description: Says whether the staged change deserves a second look, where, and why.
  entry: jitguard hook pre-commit
  language: python
  stages: [pre-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: jitguard-push
  name: jitguard (push)
  description: Says which of the commits being pushed deserve a second look, where, and why.
  entry: jitguard hook pre-push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
