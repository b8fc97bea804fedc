#!/bin/sh
# Builds dist/tasidecar.jar, or the file that it is given: the launcher, and the program for each system.
set -eu
cd "$(dirname "$0")/.."
. packaging/build.sh

output=${1:-dist/tasidecar.jar}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/jar" "$(dirname "$output")"
javac --release 8 -encoding UTF-8 -Xlint:all,-options -Werror -d "$stage/jar" launcher/tasidecar/*.java
for target in $targets; do
	build "$target" "$stage/jar/tasidecar/programs/${target%/*}-${target#*/}"
done
(cat launcher/MANIFEST.MF && echo "Implementation-Version: $version") >"$stage/manifest"
jar cfm "$output" "$stage/manifest" -C "$stage/jar" .
echo "$output"
