#!/bin/sh
set -e
[ "$1" = configure ] || exit 0

if ! getent passwd tasidecar >/dev/null; then
	useradd --system --user-group --home-dir /var/lib/tasidecar --shell /usr/sbin/nologin tasidecar
fi

# The config holds secrets. The folder's setgid bit gives the service's group
# the files that are put beside it later.
chgrp tasidecar /etc/tasidecar
chmod 2755 /etc/tasidecar
if [ -e /etc/tasidecar/sidecar.toml ]; then
	chgrp tasidecar /etc/tasidecar/sidecar.toml
fi

# Made now, so that a command run before the first start does not make it root's.
install -d -o tasidecar -g tasidecar -m 0750 /var/lib/tasidecar

if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
fi

# Neither started nor restarted: at first the server still has the port, and a
# restart disconnects every player.
if [ -z "$2" ]; then
	cat <<'TEXT'
To set up tasidecar:
  cd /etc/tasidecar
  sudo tasidecar init --force --server-dir /path/to/your/server
TEXT
else
	echo "The new tasidecar takes over at the next: sudo systemctl restart tasidecar"
fi
