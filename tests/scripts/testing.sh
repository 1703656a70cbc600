# shellcheck shell=bash
# Sourced by the script tests. Sets `root` and `ddbcap`, and moves to a scratch folder that is removed afterwards.
set -euo pipefail

root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
ddbcap=$(realpath "${1:-$root/build/ddbcap}")
export root ddbcap
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
failures=0

fail() {
  echo "FAILED: $1" >&2
  failures=$((failures + 1))
}

# expect WHAT GOT WANTED
expect() {
  [[ $2 == "$3" ]] || fail "$1: expected '$3', got '$2'"
}

# expect_in WHAT TEXT PART
expect_in() {
  [[ $2 == *"$3"* ]] || fail "$1: expected '$3' in '${2:0:2000}'"
}

have() {
  command -v "$1" >/dev/null && return
  echo "skipped: $1 is not installed"
  return 1
}

# The last command of a test.
finish() {
  ((failures == 0))
}
