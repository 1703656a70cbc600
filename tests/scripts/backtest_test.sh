#!/usr/bin/env bash
# Advice from a week of real traffic holds on the minutes that followed.
set -euo pipefail
if [ ! -d ../shared/data/production-traffic ] || ! command -v python3 >/dev/null; then
  echo "skipped: it needs Python, and the shared folder beside the checkout"
  exit 77
fi
python3 -B tests/bench/backtest.py "$1" ../shared
