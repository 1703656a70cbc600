#!/usr/bin/env bash
# Runs the commands of the CI recipes, as their files have them, in a scratch repository with a base and a branch.
# shellcheck source=testing.sh
source "$(dirname "$0")/testing.sh"

have jq || exit 77
for python in python3 /usr/bin/python3 ""; do
  [[ $python ]] || { echo "skipped: PyYAML is not installed" && exit 77; }
  if "$python" -c 'import yaml' 2>/dev/null; then break; fi
done
# query FILE FILTER: jq over a YAML file of the checkout.
query() {
  "$python" -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)' <"$root/$1" | jq -r "${@:2}"
}
status_of() { "$@" >"$work/log" 2>&1 && echo 0 || echo $?; }

for recipe in "$root"/examples/ci/*; do
  expect_in "the docs show $recipe" "$(cat "$root/docs/ci-recipes.md")" "$(cat "$recipe")"
done
expect "no expression is pasted into a shell" "$(query action.yml '.runs.steps[].run // empty' | grep -c '[$]{{')" 0
# shellcheck disable=SC2016 # jq's variable
expect "the workflow gives only inputs that exist" \
  "$(query examples/ci/github-workflow.yml --argjson known "$(query action.yml .inputs)" \
    '(.jobs.ddbcap.steps[-1].with | keys) - ($known | keys)')" "[]"

export HOME=$work GIT_CONFIG_NOSYSTEM=1 PATH=$work/bin:$PATH
unset "${!GITHUB_@}" "${!CI_@}" XDG_CACHE_HOME XDG_CONFIG_HOME
git config --global user.name test
git config --global user.email test@example.com
git config --global init.defaultBranch main
mkdir bin
ln -s "$ddbcap" bin/ddbcap
printf '#!/bin/sh\n' >bin/apt-get

# Keeps each comment as a file, and lists them one to a page.
cat >bin/gh <<'END'
#!/usr/bin/env bash
field=${*: -1}
case "$*" in
  "api --paginate repos/shop/app/issues/7/comments") for each in "$HOME"/comments/*; do jq --slurp . "$each"; done; exit ;;
  "api --method POST repos/shop/app/issues/7/comments --field body=@"*) id=$(($(ls "$HOME/comments" | wc -l) + 1)) ;;
  "api --method PATCH repos/shop/app/issues/comments/"*" --field body=@"*) id=${4##*/} ;;
  *) exit 1 ;;
esac
[[ $GH_TOKEN == writer ]] || exit 1
jq --raw-input --slurp "{id: $id, user: {type: \"Bot\"}, body: .}" "${field#body=@}" >"$HOME/comments/$id"
END

# ddbcap's own repository, whose build only copies the program under test.
mkdir tool
for folder in "$root"/*/; do mkdir "tool/$(basename "$folder")"; done
(cd "$root" && cp --parents CMakeLists.txt .pre-commit-hooks.yaml scripts/github-check examples/ci/pre-commit "$work/tool")
cat >tool/scripts/build <<'END'
#!/bin/sh
echo built >>"$HOME/builds"
cd "$(dirname "$0")/.." && mkdir -p build && cp "$ddbcap" build/ddbcap
END
chmod +x bin/{gh,apt-get} tool/scripts/build
(cd tool && git init -q && git add . && git commit -qm tool && git tag YOUR-TAG)

# 100 writes a second for 730 hours at $0.625 a million cost $164.25. Past 1 KB each takes two units.
workload() {
  cat <<END
tables:
  orders:
    key: {partition: id}
    items:
      order: {size: $1, count: 0}
patterns:
  place: {op: PutItem, item: order, rate: 100/s}
END
}
commit_size() { workload "$1" >workload.yaml && git add workload.yaml && git commit -q --allow-empty -m "$1"; }
git init -q origin
(cd origin && commit_size 1000B)
git clone -q origin app
cd app
git switch -qc change

# action [INPUT=VALUE...]: runs the shell steps of action.yml as the runner would, with the example's inputs.
action() (
  export GITHUB_ACTION_PATH=$work/tool GITHUB_REPOSITORY=shop/app GITHUB_BASE_REF=${into-main} GITHUB_OUTPUT=$work/outputs \
    GITHUB_STEP_SUMMARY=$work/summary RUNNER_TEMP=$work/runner RUNNER_OS=Linux RUNNER_ARCH=X64
  : >"$GITHUB_OUTPUT"
  # shellcheck disable=SC2016 # jq's variables
  steps=$(query action.yml --argjson with "$(query examples/ci/github-workflow.yml '.jobs.ddbcap.steps[-1].with')" '
    ((.inputs | map_values(.default)) + {token: "writer"} + $with +
      ([$ARGS.positional[] | capture("(?<key>[^=]*)=(?<value>(.|\n)*)")] | from_entries) |
      with_entries(.key |= "${{ inputs.\(.) }}") + {"${{ github.event.pull_request.number }}": "7"}) as $values |
    .runs.steps[] | select(.run) | (.env // {} | to_entries[] | @sh "export \(.key)=\($values[.value])"), "(\(.run))"
    ' --args "$@")
  exec bash -eo pipefail -c "$steps"
)
comments() { find "$work/comments" -type f | wc -l; }
comment() { jq -r .body "$work/comments/$1"; }
mkdir "$work"/{runner,comments}
echo '{"id": 1, "user": {"type": "User"}, "body": "Looks fine"}' >"$work/comments/1"

expect "no change passes" "$(status_of action)" 0
expect "no change, no comment" "$(comments)" 1
expect_in "its outputs" "$(cat "$work/outputs")" $'passed=true\nchanged=false'
(cd ../origin && commit_size 3KB)
git fetch -q
expect "the base moving on is not a change" "$(status_of action) $(comments)" "0 1"

commit_size 1100B
expect "a fork fails too" "$(status_of action token=reader) $(comments)" "1 1"
expect_in "a fork is told why it has no comment" "$(cat "$work/log")" "::warning::Could not comment"
expect "comments can be turned off" "$(status_of action comment=false) $(comments)" "1 1"
jq --raw-input --slurp '{id: 1, user: {type: "User"}, body: .}' "$work/summary" >"$work/comments/1"
expect "a doubled bill fails, and a person's copy of the marker is left alone" "$(status_of action) $(comments)" "1 2"
expect_in "the annotation" "$(cat "$work/log")" "::error file=workload.yaml"
expect_in "the comment" "$(comment 2)" 164.25
expect_in "the summary" "$(cat "$work/summary")" "$(comment 2)"
expect "a wider limit passes" "$(status_of action max-increase=101%) $(comments)" "0 2"
expect "the monthly limit" "$(status_of action max-increase= max-monthly=328)" 1

commit_size 1000B
expect "a change taken back passes" "$(status_of action) $(comments)" "0 2"
[[ $(comment 2) != *328.50* ]] || fail "the comment is stale"
expect "it was built once" "$(cat "$work/builds")" built

mkdir -p "services/a b" services/c
workload 1KB | tee "services/a b/w.yaml" >services/c/w.yaml
git add services
expect "several workloads" "$(status_of action $'workloads=workload.yaml\nservices/*/w.yaml\n' max-increase=)" 0
expect_in "their one comment" "$(comment 3)" "services/a b/w.yaml"
expect "a pattern that matches nothing" "$(status_of action 'workloads=none/*.yaml')" 2
# shellcheck disable=SC2016 # it must stay text
expect "an input is never run" "$(status_of action 'max-increase=$(touch ran)') $(find . -name ran)" "2 "
git rm -qrf services
git clone -q --depth 1 "file://$work/app" ../shallow
expect "a shallow clone" "$(cd ../shallow && status_of action)" 2
expect_in "its remedy" "$(cat "$work/log")" "fetch-depth: 0"

# A push has no base branch. Its event names the commit before it, or zeros for a new branch.
pushed() {
  jq --null-input --arg before "$1" '{before: $before, repository: {default_branch: "main"}}' >"$work/event.json"
  into='' GITHUB_EVENT_PATH=$work/event.json status_of action comment=false "${@:2}"
}
zeros=0000000000000000000000000000000000000000
expect "a push that changes nothing" "$(pushed "$(git rev-parse HEAD)")" 0
commit_size 1100B
commit_size 1200B
expect "a push of two commits that doubles the bill" "$(pushed "$(git rev-parse HEAD~2)")" 1
expect "a push of a new branch" "$(pushed $zeros)" 1
expect "the limit on units" "$(pushed $zeros max-increase= max-unit-increase=99%)" 1
git clone -q --no-local --branch main ../origin ../first
expect "a first commit" "$(cd ../first && git reset -q --hard HEAD~ && pushed $zeros)" 0
expect "a push in a shallow clone" "$(cd ../shallow && pushed $zeros)" 2
expect "prepare makes both sides" "$(status_of action workloads=made.yaml 'prepare=cp workload.yaml made.yaml' comment=false)" 1
expect_in "their difference" "$(cat "$work/log")" 164.25
# shellcheck disable=SC2016 # for the action's shell
expect "prepare does not get the token" "$(status_of action 'prepare=test -n "${GH_TOKEN:-}"')" 2
rm made.yaml
commit_size 1000B

gitlab() {
  DDBCAP_REPOSITORY=file://$work/tool DDBCAP_TAG=YOUR-TAG CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git merge-base HEAD origin/main) \
    bash -eo pipefail -c "$(query examples/ci/gitlab-ci.yml '.ddbcap | .before_script[], .script[]')"
}
expect "GitLab passes no change" "$(status_of gitlab)" 0
commit_size 1100B
expect "GitLab fails a doubled bill" "$(status_of gitlab)" 1
expect_in "GitLab's test report" "$(cat ddbcap.xml)" "<failure"

git init -q ../hooked
cd ../hooked
cp "$root/examples/ci/pre-commit" .git/hooks/
commit_budgeted() {
  { workload "$1" && echo "budget: {increase: 10%}"; } >workload.yaml
  git add workload.yaml && git commit -qm "$1"
}
expect "the hook passes a first commit" "$(status_of commit_budgeted 900B)" 0
expect "the hook passes the same cost" "$(status_of commit_budgeted 1000B)" 0
expect "the hook stops a doubled bill" "$(status_of commit_budgeted 1100B)" 1
expect_in "the hook's report" "$(cat "$work/log")" 164.25

if have pre-commit; then
  sed "s|YOUR-DDBCAP-REPOSITORY|$work/tool|" "$root/examples/ci/pre-commit-config.yaml" >.pre-commit-config.yaml
  git add .pre-commit-config.yaml
  pre-commit install --overwrite >/dev/null
  expect "the framework stops a doubled bill" "$(status_of commit_size 1100B)" 1
  expect_in "the framework's report" "$(cat "$work/log")" 164.25
  expect "the framework passes the same cost" "$(status_of commit_size 950B)" 0
fi
finish
