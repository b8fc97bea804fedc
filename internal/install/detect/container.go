package detect

import (
	"net"
	"os"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
)

// InContainer says whether Docker, Podman or Kubernetes runs this process.
var InContainer = exists("/.dockerenv") || exists("/run/.containerenv") || os.Getenv("KUBERNETES_SERVICE_HOST") != ""

// inItzgImage recognises the data folder of itzg/docker-minecraft-server, which
// rewrites server.properties from its environment at each start.
func (s *Server) inItzgImage() bool { return s.has(".rcon-cli.env") }

// HasOwnNetwork says whether the server is in a container whose 127.0.0.1 is not
// the sidecar's. Its published ports, and not server-ip, then decide who reaches it.
func (s *Server) HasOwnNetwork(cfg *config.Config) bool {
	host, _, _ := net.SplitHostPort(cfg.Backend.Address)
	if InContainer {
		return !config.IsLoopback(host)
	}
	return s.inItzgImage()
}

// containerAdvice is what Init adds when a container is involved.
func containerAdvice(cfg *config.Config, s *Server) (lines []i18n.Phrase) {
	if !InContainer && !s.inItzgImage() {
		return nil
	}
	_, port, _ := net.SplitHostPort(cfg.Listen)
	lines = append(lines,
		i18n.T("container_loopback"),
		i18n.T("container_publish", port))
	if s.inItzgImage() {
		_, backendPort, _ := net.SplitHostPort(cfg.Backend.Address)
		lines = append(lines, i18n.T("container_image", backendPort))
	}
	return append(lines, i18n.T("container_use_wrap"))
}
