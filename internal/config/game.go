package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/robfig/cron/v3"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
)

// minScriptToken puts guessing, at the speed of chat, out of reach.
const minScriptToken = 12

var (
	commandName = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	playerName  = regexp.MustCompile(`^[\w.*+-]{1,17}$`)
	scriptToken = regexp.MustCompile(`^[\w+/=.:-]*$`)
)

func (c *Config) readRuns(t *table) {
	c.Runs = Runs{OfflineExpiry: 10 * time.Minute, ExpirySchedule: t.get("expiry_schedule").schedule("@every 30s")}
	expiry := t.get("offline_expiry")
	if text, ok := expiry.word("10m"); ok {
		duration, ok := input.Duration(text)
		if !ok || duration < 0 {
			expiry.problem(`%q is not a length of time; write it with s, m or h, like "90s", "10m" or "1h30m"`, text)
		}
		c.Runs.OfflineExpiry = duration
	}
}

// schedule reads a cron expression.
func (v value) schedule(standard string) string {
	text, ok := v.word(standard)
	if !ok {
		return standard
	}
	text = strings.Join(strings.Fields(input.Fold(text)), " ")
	// The library panics on a time zone that nothing follows.
	if strings.Contains(text, " ") || !strings.Contains(text, "TZ=") {
		if schedule, err := cron.ParseStandard(text); err == nil && !schedule.Next(time.Now()).IsZero() {
			return text
		}
	}
	v.problem(`%q is not a schedule that ever comes round; write an interval like %q, or five cron fields like "*/5 * * * *"`, text, standard)
	return standard
}

func (c *Config) readChat(t *table) {
	command, admins, token := t.get("command"), t.get("admins"), t.secret("script_token", t.doc.allSecrets)
	c.Chat = Chat{
		Command:     "ta",
		Announce:    cmp.Or(choice(t.get("announce"), AnnounceAll, AnnounceBests, AnnounceRecords, AnnounceNone), AnnounceAll),
		ScriptToken: Secret(token.plain),
	}
	if text, ok := command.word("ta"); ok {
		c.Chat.Command = strings.ToLower(strings.TrimPrefix(text, "/"))
		if !commandName.MatchString(c.Chat.Command) {
			command.problem(`%q cannot be a command; write one word of up to 32 letters (a-z), digits, - and _, like "ta"`, text)
		}
	}
	if token.plain != "" && (len(token.plain) < minScriptToken || !scriptToken.MatchString(token.plain)) {
		token.problem("must be hard to guess, and pass through a script unchanged; write %d or more random letters and digits, with no spaces", minScriptToken)
	}
	if token.plain != "" && !c.Backend.RefuseUnknownVersions {
		token.warn(`a player on a game version too new for the sidecar would see the token in scripts' messages; if the server lets such versions in, set unknown_versions = "refuse" under [backend]`)
	}

	for _, item := range admins.items() {
		text, ok := item.word("PlayerName")
		id, err := uuid.Parse(text)
		switch {
		case !ok:
		case err == nil:
			c.Chat.Admins = append(c.Chat.Admins, id.String())
		case playerName.MatchString(text):
			c.Chat.Admins = append(c.Chat.Admins, text)
		default:
			item.problem(`%q is not a player's name or a UUID; list each admin apart, like ["Alice", "Bob"]`, text)
		}
	}
	if len(c.Chat.Admins) > 0 && c.Auth.Mode == AuthOffline {
		admins.warn(`with auth.mode "offline" anyone can join under an admin's name and change courses; use "online" on a public server`)
	}
}

func (c *Config) readMessages(t *table) {
	c.Messages = i18n.Messages{}
	for _, language := range i18n.Languages() {
		section := t.section(string(language))
		overrides := map[i18n.Key]string{}
		for _, key := range i18n.Keys() {
			v := section.get(string(key))
			template, ok := v.text()
			if !ok {
				continue
			}
			if err := i18n.Check(key, template); err != nil {
				v.problem("%v", err)
			}
			overrides[key] = template
		}
		if len(overrides) > 0 {
			c.Messages[language] = overrides
		}
	}
}

func (c *Config) readPads(t *table) {
	c.Pads.Schedule = t.get("schedule").schedule("@every 5m")
	for _, item := range t.get("worlds").items() {
		if path := item.path(); path != "" && !slices.Contains(c.Pads.Worlds, path) {
			c.Pads.Worlds = append(c.Pads.Worlds, path)
		}
	}
}
