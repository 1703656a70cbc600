#!/bin/sh
# Synthesizes the base and the change, and compares every stack. Its argument is the base, such as origin/main.
set -eu
base=$(mktemp -d)
trap 'git worktree remove --force "$base"' EXIT
git worktree add --quiet --detach "$base" "$(git merge-base HEAD "$1")"
(cd "$base" && npm ci && npx cdk synth --quiet)
npm ci && npx cdk synth --quiet || exit 2
ddbcap check cdk.out --base-dir "$base" --max-increase 10%
