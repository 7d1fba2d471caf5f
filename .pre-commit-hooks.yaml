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

- id: jitguard-merge
  name: jitguard (merge)
  description: Says what a merge that git finishes by itself throws away, as under -X ours.
  entry: jitguard hook pre-merge-commit
  language: python
  stages: [pre-merge-commit]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: jitguard-rebase
  name: jitguard (rebase)
  description: Says what the resolutions of a rebase threw away, and how to get it back.
  entry: jitguard hook post-rewrite
  language: python
  stages: [post-rewrite]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
