package detect

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"tasidecar/internal/config"
)

//go:embed sidecar.toml.tmpl
var configText string

var configTemplate = template.Must(template.New("").Parse(configText))

// newConfig is what the template is filled with.
type newConfig struct {
	dataDir, serverDir string
	Wrapped            bool
	detected           config.Detected
	// defaults are the rules of [course_defaults]. One that is nil is left out.
	defaults config.Detected
}

// Folder writes data_dir or server_dir.
func (c newConfig) Folder(key string) string {
	return config.Detected{"data_dir": c.dataDir, "server_dir": c.serverDir}.Line(key)
}

// Default writes one of those rules, or gives "".
func (c newConfig) Default(key string) string { return c.defaults.Line(key) }

// Line writes one of the detected values. For init, one that is off has no line.
func (c newConfig) Line(key string) string {
	switch line := c.detected.Line(key); {
	case c.Wrapped && line == "":
		return "#" + key[strings.LastIndex(key, ".")+1:] + " = # auto\n"
	case c.Wrapped:
		return line + " # auto\n"
	case line != "":
		return line + "\n"
	}
	return ""
}

func (c newConfig) text() (string, error) {
	var text strings.Builder
	err := configTemplate.Execute(&text, c)
	return text.String(), err
}

// detectedIn gives the settings of a plan.
func detectedIn(cfg *config.Config) config.Detected {
	detected := config.Detected{
		"listen": cfg.Listen, "backend.address": cfg.Backend.Address, "backend.forwarding": string(cfg.Backend.Forwarding),
		"auth.mode": string(cfg.Auth.Mode), "auth.upstreams": listOf(cfg.Auth.Upstreams),
		"rcon.address": cfg.RCON.Address, "rcon.password": string(cfg.RCON.Password),
	}
	if cfg.Backend.Secret != "" {
		detected["backend.secret"] = string(cfg.Backend.Secret)
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		detected["backend.session_listen"] = cfg.Backend.SessionListen
	}
	return detected
}

// listOf gives a list as config.Detected has it.
func listOf[T any](items []T) any {
	if len(items) == 0 {
		return nil
	}
	var list []any
	for _, item := range items {
		list = append(list, fmt.Sprint(item))
	}
	return list
}
