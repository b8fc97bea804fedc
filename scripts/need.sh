#!/usr/bin/env bash
# Makes sure that the named programs are there, installing Debian's packages for those that are not.
set -euo pipefail

packages=()
for program in "$@"; do
  if command -v "$program" >/dev/null || [ -x "/usr/sbin/$program" ]; then continue; fi
  case "$program" in
    postgres) compgen -G '/usr/lib/postgresql/*/bin/postgres' >/dev/null || packages+=(postgresql) ;;
    japanese-font) [ -n "$(fc-list :lang=ja 2>/dev/null)" ] || packages+=(fontconfig fonts-ipafont-gothic) ;;
    node) packages+=(nodejs) ;;
    javac) packages+=(default-jdk-headless) ;;
    gcc) packages+=(gcc libc6-dev) ;;
    systemd-analyze) packages+=(systemd) ;;
    *) packages+=("$program") ;;
  esac
done
[ ${#packages[@]} -gt 0 ] || exit 0

if ! command -v apt-get >/dev/null; then
  echo "Install these with your system's package manager, then try again: ${packages[*]}" >&2
  exit 1
fi
as_root=()
[ "$(id -u)" -eq 0 ] || as_root=(sudo)
echo "Installing ${packages[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
