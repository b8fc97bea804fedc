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
	"tasidecar/internal/i18n/input/setting"
)

// minScriptToken puts guessing, at the speed of chat, out of reach.
const minScriptToken = 12

var (
	commandName = regexp.MustCompile(`^[a-z0-9_-]{1,32}$`)
	playerName  = regexp.MustCompile(`^[\w.*+-]{1,17}$`)
	scriptToken = regexp.MustCompile(`^[\w+/=.:-]*$`)
)

func (c reader) readRuns(t *setting.Table) {
	c.Runs = Runs{OfflineExpiry: 10 * time.Minute, ExpirySchedule: readSchedule(t.Get("expiry_schedule"), "@every 30s")}
	expiry := t.Get("offline_expiry")
	if text, ok := expiry.Word("10m"); ok {
		duration, ok := input.Duration(text)
		if !ok || duration < 0 {
			expiry.Problem("not_a_duration", i18n.Quote(text))
		}
		c.Runs.OfflineExpiry = duration
	}
}

func (c reader) readBackup(t *setting.Table) {
	keep, _ := t.Get("keep").Integer(1, 1000)
	c.Backup.Keep = cmp.Or(keep, 7)
	if schedule := t.Get("schedule"); schedule.Raw != "" {
		c.Backup.Schedule = readSchedule(schedule, "@daily")
	}
}

// readSchedule reads a cron expression.
func readSchedule(v setting.Value, standard string) string {
	text, ok := v.Word(standard)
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
	v.Problem("not_a_schedule", i18n.Quote(text), i18n.Quote(standard))
	return standard
}

func (c reader) readChat(t *setting.Table, unknownVersions setting.Value) {
	command, admins, token := t.Get("command"), t.Get("admins"), readSecret(t, "script_token", c.allSecrets)
	c.Chat = Chat{
		Command:     "ta",
		Announce:    cmp.Or(setting.Choice(t.Get("announce"), AnnounceAll, AnnounceBests, AnnounceRecords, AnnounceNone), AnnounceAll),
		ScriptToken: Secret(token.plain),

		FollowsOperators: !admins.IsSet(),
	}
	if text, ok := command.Word("ta"); ok {
		c.Chat.Command = strings.ToLower(strings.TrimPrefix(text, "/"))
		if !commandName.MatchString(c.Chat.Command) {
			command.Problem("bad_command_name", i18n.Quote(text))
		}
	}
	if token.plain != "" && (len(token.plain) < minScriptToken || !scriptToken.MatchString(token.plain)) {
		token.Problem("weak_token", minScriptToken)
	}
	// An unknown version's chat cannot be read, so scripts' messages cannot be kept from it.
	choice := setting.Choice(unknownVersions, "relay", "refuse")
	c.Backend.RefuseUnknownVersions = choice == "refuse" || choice == "" && token.IsSet()
	if choice == "relay" && token.IsSet() {
		unknownVersions.Warn("token_relayed")
	}

	for _, item := range admins.Items() {
		text, ok := item.Word("PlayerName")
		id, err := uuid.Parse(text)
		switch {
		case !ok:
		case err == nil:
			c.Chat.Admins = append(c.Chat.Admins, id.String())
		case playerName.MatchString(text):
			c.Chat.Admins = append(c.Chat.Admins, text)
		default:
			item.Problem("bad_admin", i18n.Quote(text))
		}
	}
}

func (c reader) readMessages(t *setting.Table) {
	c.Messages = i18n.Messages{}
	for _, language := range i18n.Languages() {
		section := t.Section(string(language))
		overrides := map[i18n.Key]string{}
		for _, key := range i18n.Keys() {
			v := section.Get(string(key))
			template, ok := v.Text()
			if !ok {
				continue
			}
			if err := i18n.Check(key, template); err != nil {
				v.Problem("as_it_is", err)
			}
			overrides[key] = template
		}
		if len(overrides) > 0 {
			c.Messages[language] = overrides
		}
	}
}

func (c reader) readPads(t *setting.Table) {
	c.Pads.Schedule = readSchedule(t.Get("schedule"), "@every 5m")
	for _, item := range t.Get("worlds").Items() {
		if path := item.Path(); path != "" && !slices.Contains(c.Pads.Worlds, path) {
			c.Pads.Worlds = append(c.Pads.Worlds, path)
		}
	}
}
