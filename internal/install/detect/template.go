package detect

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"
	"unicode"

	"tasidecar/internal/config"
)

//go:embed sidecar.toml.tmpl
var configText string

var configTemplate = template.Must(template.New("").Funcs(template.FuncMap{"quote": quoteTOML}).Parse(configText))

// newConfig is what the template is filled with.
type newConfig struct {
	DataDir, ServerDir string
	Wrapped            bool
	values             tomlValues
}

// Line writes one of the values. For init, one that is off has no line.
func (c newConfig) Line(path string) string {
	switch {
	case c.Wrapped:
		return c.values.autoLine(path) + "\n"
	case c.values[path] == "":
		return ""
	}
	return c.values.line(path) + "\n"
}

func (c newConfig) text() (string, error) {
	var text strings.Builder
	err := configTemplate.Execute(&text, c)
	return text.String(), err
}

// tomlValues has, for a path like "rcon.address", the value as TOML, or "" for a key that is off.
type tomlValues map[string]string

// valuesOf gives the settings that follow from a server's files.
func valuesOf(cfg *config.Config) tomlValues {
	var upstreams []string
	for _, prefix := range cfg.Auth.Upstreams {
		upstreams = append(upstreams, prefix.String())
	}
	values := tomlValues{"auth.upstreams": listTOML(upstreams), "chat.admins": listTOML(cfg.Chat.Admins), "backend.secret": "", "backend.session_listen": ""}
	for path, text := range map[string]string{
		"listen": cfg.Listen, "backend.address": cfg.Backend.Address, "backend.forwarding": string(cfg.Backend.Forwarding),
		"auth.mode": string(cfg.Auth.Mode), "rcon.address": cfg.RCON.Address, "rcon.password": string(cfg.RCON.Password),
	} {
		values[path] = quoteTOML(text)
	}
	if cfg.Backend.Secret != "" {
		values["backend.secret"] = quoteTOML(string(cfg.Backend.Secret))
	}
	if cfg.Backend.Forwarding == config.ForwardSession {
		values["backend.session_listen"] = quoteTOML(cfg.Backend.SessionListen)
	}
	return values
}

func (v tomlValues) line(path string) string {
	return path[strings.LastIndex(path, ".")+1:] + " = " + v[path]
}

func listTOML(items []string) string {
	if len(items) == 0 {
		return ""
	}
	var quoted []string
	for _, item := range items {
		quoted = append(quoted, quoteTOML(item))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quoteTOML writes a basic string. Go's own quoting has escapes that TOML lacks.
func quoteTOML(text string) string {
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsControl(r):
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}
