#!/bin/sh
# Builds the release files into dist/: the jar, an archive for each system, a .deb for
# each Linux one, and their checksums.
set -eu
cd "$(dirname "$0")/.."
. packaging/build.sh

nfpm_version=v2.46.3

if [ ! -x .tools/nfpm ]; then
	GOBIN=$PWD/.tools go install "github.com/goreleaser/nfpm/v2/cmd/nfpm@$nfpm_version"
fi

rm -rf dist
mkdir -p dist/stage
trap 'rm -rf dist/stage' EXIT

# The service may write only to its state directory.
sed 's|^data_dir *= *"[^"]*"|data_dir = "/var/lib/tasidecar"|' sidecar.toml >dist/stage/sidecar.toml
if ! grep -q '^data_dir = "/var/lib/tasidecar"' dist/stage/sidecar.toml; then
	echo "sidecar.toml has no data_dir line for the package to replace" >&2
	exit 1
fi

for target in $targets; do
	os=${target%/*}
	arch=${target#*/}
	name=tasidecar_${version}_${os}_$arch
	folder=dist/stage/$name

	# The example config gets another name, so that unpacking never replaces the owner's.
	mkdir "$folder"
	cp -R README.md CHANGELOG.md docs examples "$folder"
	cp sidecar.toml "$folder/sidecar.example.toml"
	build "$target" "$folder/"

	if [ "$os" = linux ]; then
		cp systemd/*.service "$folder"
		VERSION=$version ARCH=$arch BINARY=$folder/tasidecar \
			.tools/nfpm package --config packaging/nfpm.yaml --packager deb --target dist/
	fi
	if [ "$os" = windows ]; then
		(cd dist/stage && zip -qr "../$name.zip" "$name")
	else
		tar -czf "dist/$name.tar.gz" -C dist/stage "$name"
	fi
done

packaging/jar.sh

(cd dist && sha256sum tasidecar* >SHA256SUMS)
ls dist/tasidecar_*
