#!/usr/bin/env bash
# Runs every fuzz target for the given time, since go test takes only one at a time.
set -euo pipefail

git grep -oE '^func Fuzz\w+' -- '*_test.go' | while IFS=: read -r file declaration; do
  go test "./$(dirname "$file")" -run '^$' -fuzz "^${declaration#func }\$" -fuzztime "$1" -fuzzminimizetime 0
done
