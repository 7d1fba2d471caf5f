name: jitguard
description: Says whether a pull request deserves a second look, where, and why.

inputs:
  fail-at:
    description: >-
      Fail the step if the pull request, as one change, reaches this level: elevated or high.
      Without it, the base branch's .jitguard.toml decides, and by default no level fails.
    required: false
  fail-on:
    description: >-
      Fail the step on a finding of these rules, such as "undoes-fix, drops-test".
      Without it, the base branch's .jitguard.toml decides, and by default no finding fails.
    required: false
  model:
    description: default, kamei, or a model's folder, in the base branch or by its absolute path.
    required: false
  extras:
    description: Set it to "classes" where .jitguard.toml turns class risk on.
    required: false

outputs:
  level:
    description: low, elevated or high; empty if the pull request has no commits, or was not assessed.
    value: ${{ steps.score.outputs.level }}
  markdown:
    description: The path of a Markdown report that fits in a comment.
    value: ${{ steps.score.outputs.markdown }}
  sarif:
    description: The path of a SARIF report, with the lines of the pull request's last commit.
    value: ${{ steps.score.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        update-environment: false

    # -I, so that no module in the pull request's checkout can stand in for venv.
    - id: install
      name: Install jitguard
      shell: bash
      env:
        RUNNER_PYTHON: ${{ steps.python.outputs.python-path }}
        EXTRAS: ${{ inputs.extras }}
      run: |
        source "$GITHUB_ACTION_PATH/action/python.sh"
        "$RUNNER_PYTHON" -I -m venv "$RUNNER_TEMP/jitguard-venv"
        cd "$GITHUB_ACTION_PATH"
        "$RUNNER_TEMP/jitguard-venv/bin/pip" install --quiet ".${EXTRAS:+[$EXTRAS]}"

    - id: score
      name: Score the pull request
      shell: bash
      env:
        RUNNER_PYTHON: ${{ steps.python.outputs.python-path }}
        PYTHON: ${{ runner.temp }}/jitguard-venv/bin/python
        BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        FAIL_AT: ${{ inputs.fail-at }}
        FAIL_ON: ${{ inputs.fail-on }}
        MODEL: ${{ inputs.model }}
      run: bash "$GITHUB_ACTION_PATH/action/score.sh"
