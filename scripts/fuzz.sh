#!/usr/bin/env bash
# Runs every fuzz target for the given time, since go test takes only one at a time.
# Before Go 1.27, one can fail as its time ends, with "context deadline exceeded" and no input: run it again.
set -euo pipefail

targets=$(git grep -oE '^func Fuzz\w+' -- '*_test.go' | sed 's/func //')
failed=()
for target in $targets; do
  go test "./$(dirname "${target%:*}")" -run '^$' -fuzz "^${target#*:}\$" -fuzztime "$1" -fuzzminimizetime 0 || failed+=("$target")
done
if ((${#failed[@]} > 0)); then
  printf 'failed: %s\n' "${failed[@]}" >&2
  exit 1
fi
