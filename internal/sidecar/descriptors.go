package sidecar

import (
	"log/slog"

	"tasidecar/internal/config"
	"tasidecar/internal/proxy"
)

const (
	// ownDescriptors are for the databases, RCON, the event loops and the files being read.
	ownDescriptors = 48
	// mostWebConnections leaves the memory to the players, however many descriptors there are.
	mostWebConnections = 256
	mostSpare          = 256
)

// shareDescriptors lowers the limits on connections until all that they allow fits in so many
// descriptors. Idle connections then give way at our limit, and not players at the system's.
func shareDescriptors(cfg *config.Config, descriptors int) (limits proxy.Limits, perWebPort int) {
	share := max(descriptors/16, 1)
	perWebPort = min(mostWebConnections, share)
	limits = proxy.Limits{LoginsPerAddress: cfg.Limits.LoginsPerAddress, LoginsPerMinute: cfg.Limits.LoginsPerMinute, Spare: min(mostSpare, share)}
	left := descriptors - ownDescriptors - limits.Spare
	for _, port := range []config.Listener{cfg.Web, cfg.Metrics} {
		if port.Listen != "" {
			left -= perWebPort
		}
	}
	// Each has a socket to the client and one to the server.
	if limits.Connections = min(cfg.Limits.Connections, max(left/2, 1)); limits.Connections < cfg.Limits.Connections {
		slog.Info("the system's limit on open files allows fewer connections than limits.connections; for more, raise it (ulimit -n, or LimitNOFILE)",
			"files", descriptors, "connections", limits.Connections)
	}
	return limits, perWebPort
}
