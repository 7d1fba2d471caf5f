#!/usr/bin/env bash
# Scores a pull request in the checkout that GitHub Actions made. action.yml sets the variables.
set -euo pipefail
# shellcheck source=action/python.sh
source "$GITHUB_ACTION_PATH/action/python.sh"

fail() {
    echo "jitguard: $1" >&2
    exit 2
}

has_commit() {
    git rev-parse --quiet --verify "$1^{commit}" >/dev/null
}

# A report is shown whatever its status. Without one, even status 1 is an error: Python also ends
# with 1 when it breaks.
gate=0
score() {
    local report=$1 status=0
    shift
    "$PYTHON" -P -m jitguard score ${MODEL:+"--model=$MODEL"} ${FAIL_AT:+"--fail-at=$FAIL_AT"} \
        ${FAIL_ON:+"--fail-on=$FAIL_ON"} "$@" >"$report" || status=$?
    ((status <= gate)) || gate=$status
    [[ $status == 0 || ($status -le 2 && -s $report) ]]
}

# The runner obeys commands again, and the annotations are the only ones that it gets.
# shellcheck disable=SC2329  # the trap calls it
finish() {
    [[ ! -d $folder/base ]] || git -C "$checkout" worktree remove --force "$folder/base" || true
    echo "::$token::"
    [[ ! -f $folder/annotations ]] || cat "$folder/annotations"
}

[[ $BASE_SHA =~ ^[0-9a-f]+$ && $HEAD_SHA =~ ^[0-9a-f]+$ ]] ||
    fail "this action runs on the pull_request and merge_group events"
shallow=$(git rev-parse --is-shallow-repository) ||
    fail "git cannot use the checkout that actions/checkout must make first; its reason is above"

# The log quotes paths and subjects, which the runner must not take for its own commands.
checkout=$PWD
folder=$(mktemp -d "$RUNNER_TEMP/jitguard.XXXXXX")
token=$("$PYTHON" -I -c 'import secrets; print(secrets.token_hex())')
echo "::stop-commands::$token"
trap finish EXIT
exec 2>&1  # one stream, so that no line overtakes the token

# A score depends on the whole history behind the change.
fetch=(fetch --quiet --no-tags --no-recurse-submodules --no-filter)
unshallow=
[[ $shallow == false ]] || unshallow=--unshallow
if [[ $unshallow ]] || ! has_commit "$BASE_SHA" || ! has_commit "$HEAD_SHA"; then
    git "${fetch[@]}" ${unshallow:+"$unshallow"} origin "$BASE_SHA" "$HEAD_SHA" ||
        fail "cannot fetch the history: give actions/checkout 'fetch-depth: 0'"
fi

# The event's base may lag behind the branch; GitHub's trial merge has the branch's real tip.
base=$BASE_SHA
if [[ $(git rev-parse --quiet --verify 'HEAD^2') == "$HEAD_SHA" ]]; then
    base=$(git rev-parse 'HEAD^1')
fi
range=$base..$HEAD_SHA

# A sparse or filtered checkout has commits without their files, and jitguard itself never fetches.
if git config --get-regexp '^remote\..*\.promisor$' >/dev/null; then
    git rev-list --objects --quiet --missing=print "$base" "$HEAD_SHA" -- |
        sed -n 's/^?//p' >"$folder/missing" || fail "cannot list what the checkout lacks"
    # Without negotiation, in which git would claim to have the files of each commit that it has.
    [[ ! -s $folder/missing ]] ||
        git -c fetch.negotiationAlgorithm=noop "${fetch[@]}" --stdin origin <"$folder/missing" ||
        fail "cannot fetch the files: give actions/checkout neither 'filter' nor 'sparse-checkout'"
fi

# In a work tree without files, jitguard reads its settings, model, attributes and mailmap from
# the commit. So the pull request's own copies of them count for nothing.
git worktree add --quiet --no-checkout --detach "$folder/base" "$base" ||
    fail "cannot make a work tree for the base branch"
cd "$folder/base"

score "$folder/report.md" --squash "$range" --format markdown || exit 2
score "$folder/report.sarif" --squash "$range" --format sarif || exit 2
score "$folder/report.json" --squash "$range" --format json || exit 2

if (($(git rev-list --count "$range" --) > 1)); then
    printf '\n%s\n' "The row is the whole pull request, under the name of its last commit." \
        >>"$folder/report.md"
    # In a subshell, since single commits are not gated.
    (score "$folder/commits.md" "$range" --format markdown) || true
fi
{
    cat "$folder/report.md"
    if [[ -s $folder/commits.md ]]; then
        printf '\n<details><summary>Commit by commit</summary>\n\n'
        cat "$folder/commits.md"
        printf '\n</details>\n'
    fi
} >>"$GITHUB_STEP_SUMMARY"
printf '%s\n' "markdown=$folder/report.md" "sarif=$folder/report.sarif" >>"$GITHUB_OUTPUT"

cat "$folder/report.md"
"$PYTHON" -I -X utf8 "$GITHUB_ACTION_PATH/action/annotate.py" "$gate" <"$folder/report.json" \
    >"$folder/annotations" || exit 2
exit "$gate"
