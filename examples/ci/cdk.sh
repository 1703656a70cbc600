#!/bin/sh
# Synthesizes the base and the change, and compares every stack. Its argument is the base, such as origin/main.
set -eu
base=$(mktemp -d)
trap 'git worktree remove --force "$base"' EXIT
git worktree add --quiet --detach "$base" "$(git merge-base HEAD "$1")"
for checkout in "$base" .; do
  (cd "$checkout" && npm ci && npx cdk synth --quiet) || exit 2
done
ddbcap check cdk.out --base-dir "$base" --max-increase 10%
