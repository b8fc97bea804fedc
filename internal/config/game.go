package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/google/uuid"
	"github.com/robfig/cron/v3"
	"golang.org/x/text/unicode/norm"

	"tasidecar/internal/chat"
)

const (
	// minScriptToken puts guessing, at the speed of chat, out of reach.
	minScriptToken = 12
	// maxCommand leaves room, in RCON's 1000 bytes, for placeholders to grow.
	maxCommand = 800
)

var (
	commandName  = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	playerName   = regexp.MustCompile(`^[\w.*+-]{1,17}$`)
	scriptToken  = regexp.MustCompile(`^[\w+/=.:-]*$`)
	placeholder  = regexp.MustCompile(`\{[A-Za-z_]+\}`)
	placeholders = []string{"{player}", "{course}", "{ms}", "{time}", "{rank}"}
)

func (c *Config) readRuns(t *table) {
	c.Runs = Runs{OfflineExpiry: 10 * time.Minute, ExpirySchedule: t.get("expiry_schedule").schedule("@every 30s")}
	expiry := t.get("offline_expiry")
	if text, ok := expiry.word("10m"); ok {
		duration, err := time.ParseDuration(strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), " ", ""))
		if err != nil || duration < 0 {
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
	text = strings.Join(strings.Fields(norm.NFKC.String(text)), " ")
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
		token.problem("must be hard to guess, and survive a script unchanged; write %d or more random letters and digits, with no spaces", minScriptToken)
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
	c.Messages = chat.Messages{}
	for _, language := range []chat.Language{chat.English, chat.Japanese} {
		section := t.section(string(language))
		overrides := map[chat.Key]string{}
		for _, key := range chat.Keys() {
			v := section.get(string(key))
			template, ok := v.text()
			if !ok {
				continue
			}
			if err := chat.Check(key, template); err != nil {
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

func (c *Config) readCommands(t *table) {
	c.Commands = Commands{
		OnFinish: t.get("on_finish").commands(),
		OnBest:   t.get("on_best").commands(),
		OnRecord: t.get("on_record").commands(),
	}
}

func (v value) commands() []string {
	var commands []string
	for _, item := range v.items() {
		text, ok := item.word("say {player} finished {course} in {time}")
		text = strings.TrimPrefix(text, "/")
		switch {
		case !ok:
		case text == "":
			item.problem("a command is empty; write it, or take it out of the list")
		case strings.ContainsFunc(text, unicode.IsControl):
			item.problem(`a command holds a line break or a tab; list each command apart, like ["first", "second"], ` +
				`and write one that has a backslash between 'single quotes'`)
		case len(text) > maxCommand:
			item.problem("a command has %d bytes; shorten it to %d, or move the work into a function or a script", len(text), maxCommand)
		}
		for _, used := range placeholder.FindAllString(text, -1) {
			if !slices.Contains(placeholders, used) {
				item.problem("unknown placeholder %s; use %s", used, orList(placeholders))
			}
		}
		commands = append(commands, text)
	}
	return commands
}
