#!/bin/sh
# Compares a plan with the state that it starts from. The plan holds secrets, so it is not kept.
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
tofu plan -input=false -out="$scratch/plan.out" >/dev/null
tofu show -json "$scratch/plan.out" | ddbcap check - --max-increase 10%
