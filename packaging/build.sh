# shellcheck shell=sh
# What jar.sh and dist.sh share. They take:
#
#   VERSION=1.2.0        instead of the version that git describes
#   TARGETS=linux/amd64  instead of every system

# shellcheck disable=SC2034 # the scripts that read this file use it
targets=${TARGETS:-linux/amd64 linux/arm64 windows/amd64 darwin/amd64 darwin/arm64}

# Debian wants a version that starts with a digit, also before the first tag. A source archive has no commit.
version=${VERSION:-$(git describe --tags --match 'v[0-9]*' 2>/dev/null ||
	git log -1 --date=format:%Y%m%d%H%M --format=0.0.0+%cd.%h 2>/dev/null || echo 0.0.0)}
version=${version#v}

# build TARGET OUTPUT
build() {
	echo "building $version for $1"
	CGO_ENABLED=0 GOOS=${1%/*} GOARCH=${1#*/} go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$2" ./cmd/tasidecar
}
