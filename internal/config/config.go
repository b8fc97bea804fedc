// Package config reads sidecar.toml. It reports the first syntax error, or else
// every problem at once, each with its line and the way to fix it.
package config

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
)

// Config is a valid file with its defaults applied, its paths made absolute and
// its secret files read. Addresses are host:port; port 0 asks for any free one.
type Config struct {
	// Path is the file, as it was given to Load.
	Path    string
	Listen  string
	DataDir string

	Backend  Backend
	Auth     Auth
	RCON     RCON
	Limits   Limits
	Runs     Runs
	Chat     Chat
	Messages i18n.Messages
	Pads     Pads
	Commands course.Commands
	Database Database
	Backup   Backup
	Web      Listener
	// PublicURL is that of the site, with a slash at its end, or empty.
	PublicURL string
	Metrics   Listener
	Discord   Discord
	Scene     Scene

	// Courses and CourseDefaults are as the file has them. Package course merges
	// them with each other, with pads and with courses marked in the game.
	Courses        []course.Entry
	CourseDefaults course.Rules
	// Events name their courses as the file does. See Catalog.Events.
	Events []course.Event

	// Warnings are settings that work, at a price that the owner should know.
	Warnings []setting.Problem
}

// CourseSettings gives the part that package course needs.
func (c *Config) CourseSettings() course.Settings {
	settings := course.Settings{
		Path: c.Path, DataDir: c.DataDir, ServerDir: c.Backend.ServerDir, Worlds: c.Pads.Worlds,
		Entries: c.Courses, Defaults: c.CourseDefaults, Commands: c.Commands, Events: c.Events,
	}
	for _, h := range c.Scene.Holograms {
		settings.Holograms = append(settings.Holograms, course.Mention{Line: h.Line, Course: h.Course, Event: h.Event})
	}
	return settings
}

// ServerFolder is backend.server_dir. Without that it is the folder of a pads' world, or of
// the config, if that holds server.properties. It is empty if none does.
func (c *Config) ServerFolder() string {
	if c.Backend.ServerDir != "" {
		return c.Backend.ServerDir
	}
	for _, inside := range append(slices.Clone(c.Pads.Worlds), c.Path) {
		if _, err := os.Stat(filepath.Join(filepath.Dir(inside), "server.properties")); err == nil {
			return filepath.Dir(inside)
		}
	}
	return ""
}

// Forwarding is how the server learns who a player is.
type Forwarding string

// The values of backend.forwarding.
const (
	ForwardNone       Forwarding = "none"
	ForwardBungeeCord Forwarding = "bungeecord"
	ForwardVelocity   Forwarding = "velocity"
	ForwardSession    Forwarding = "session"
)

// Backend is the Minecraft server behind the sidecar.
type Backend struct {
	Address    string
	Forwarding Forwarding
	// Secret is Velocity's forwarding secret or the BungeeGuard token.
	Secret Secret
	// SessionListen is where the server asks about logins, with ForwardSession.
	SessionListen string
	// RefuseUnknownVersions is unknown_versions = "refuse", which is the default with a script token.
	RefuseUnknownVersions bool
	// ServerDir is the server's folder, or empty.
	ServerDir string
}

// AuthMode is who checks a player's account.
type AuthMode string

// The values of auth.mode.
const (
	AuthOnline   AuthMode = "online"
	AuthOffline  AuthMode = "offline"
	AuthUpstream AuthMode = "upstream"
)

// Auth says who may connect.
type Auth struct {
	Mode AuthMode
	// SessionServer is a base URL with no slash at its end.
	SessionServer     string
	Upstreams         []netip.Prefix
	ProxyProtocolFrom []netip.Prefix
	// Translator declares that a proxy in front translates between game versions.
	Translator bool
}

// RCON is the server's remote console.
type RCON struct {
	Address  string
	Password Secret
}

// Limits bound the connections. Each is at least 1.
type Limits struct {
	Connections      int
	LoginsPerAddress int
	LoginsPerMinute  int
}

// Runs says when the runs of players who are offline end.
type Runs struct {
	OfflineExpiry time.Duration
	// ExpirySchedule is an expression that cron.ParseStandard accepts.
	ExpirySchedule string
}

// Announce is which finishes everyone hears of.
type Announce string

// The values of chat.announce.
const (
	AnnounceAll     Announce = "all"
	AnnounceBests   Announce = "bests"
	AnnounceRecords Announce = "records"
	AnnounceNone    Announce = "none"
)

// Chat is what happens in the game's chat.
type Chat struct {
	// Command is in lower case, with no slash.
	Command  string
	Announce Announce
	// Admins holds names, and UUIDs in their dashed form. See IsAdmin.
	Admins []string
	// FollowsOperators is set if the config has no list, not even an empty one.
	FollowsOperators bool
	// ScriptToken is empty while scripts may not talk to the sidecar.
	ScriptToken Secret
}

// IsAdmin reports whether a player is listed, by UUID or by name. Case matters
// unless their account was checked, since only then are aLICE and Alice one player.
func (c Chat) IsAdmin(player uuid.UUID, name string, checked bool) bool {
	return slices.ContainsFunc(c.Admins, func(admin string) bool {
		if id, err := uuid.Parse(admin); err == nil {
			return id == player
		}
		return admin == name || checked && strings.EqualFold(admin, name)
	})
}

// Pads says where and when to look for pads.
type Pads struct {
	// Worlds holds folders. With none, nothing is scanned.
	Worlds []string
	// Schedule is an expression that cron.ParseStandard accepts.
	Schedule string
}

// Database chooses where records are kept.
type Database struct {
	// URL is PostgreSQL's, or empty for SQLite in DataDir.
	URL Secret
}

// Backup says when the sidecar backs up by itself.
type Backup struct {
	// Schedule is an expression that cron.ParseStandard accepts, or empty for never.
	Schedule string
	Keep     int
}

// Listener is an optional port.
type Listener struct {
	// Listen is empty while it is off.
	Listen string
}

// Discord is where new records are posted.
type Discord struct {
	// WebhookURL is empty while it is off.
	WebhookURL Secret
}
