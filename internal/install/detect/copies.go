package detect

import (
	"slices"

	"tasidecar/internal/config"
)

// CopyOf names the copy that wrap gives a server in place of one of its files.
func CopyOf(file string) string { return ".tasidecar-" + file }

// needsCopies says whether only server-ip would guard the changed server. Panels overwrite
// that, so such changes must never be in the files that the server reads when it starts alone.
func needsCopies(cfg *config.Config, s *Server, changes ChangeList) bool {
	return s.Spigot && cfg.Backend.Forwarding != config.ForwardVelocity && slices.ContainsFunc(changes, func(c Change) bool {
		return c.Key == "online-mode" && c.Value == "false" || c.Key == "settings.bungeecord" && c.Value == "true"
	})
}

// useCopies has Spigot read copies of its two files.
func (p *Prepared) useCopies() {
	p.Copied = []string{propertiesFile, spigotFile}
	p.ServerArgs = []string{"--config", CopyOf(propertiesFile), "--spigot-settings", CopyOf(spigotFile)}
}

// inUse gives the name under which a running server reads a file.
func (s *Server) inUse(file string) string {
	if s.has(CopyOf(file)) {
		return CopyOf(file)
	}
	return file
}
