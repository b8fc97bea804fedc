#!/bin/sh
set -e

if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
fi

# Records cannot be made again, so even a purge leaves them, and their owner.
if [ "$1" = purge ] && [ -d /var/lib/tasidecar ] && ! rmdir /var/lib/tasidecar 2>/dev/null; then
	echo "The records are still in /var/lib/tasidecar."
fi
