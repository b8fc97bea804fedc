// Package admin lets an owner who has no shell do its tasks in the game.
package admin

import (
	"context"
	"encoding/csv"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"tasidecar/internal/feature"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/records"
	"tasidecar/internal/session"
	"tasidecar/internal/task"
)

const (
	// taskTimeout gives up on a database connection that has died silently.
	taskTimeout = 6 * time.Hour
	// questionLife is how long a question can be answered.
	questionLife = 2 * time.Minute
)

type admin struct {
	feature.Parts
	// turn is held for a whole task, since two at once could trip over each other.
	turn chan struct{}
}

// job is a task with its arguments.
type job struct {
	do func(context.Context, *task.Env) error
	// question, if set, is asked first.
	question text.Text
}

// asked is the job that one admin has yet to confirm.
type asked struct {
	job     *job
	number  int
	expires time.Time
}

// New gives the verbs.
func New(parts feature.Parts) session.Feature {
	a := &admin{Parts: parts, turn: make(chan struct{}, 1)}
	return session.Feature{Verbs: []session.Verb{
		verb(a, "import", "help_admin_import", session.Offer("plugins/Parkour", "plugins/TimingSystem", "--list", "--undo"), importJob),
		verb(a, "backup", "help_admin_backup", nil, func(*session.Session, *struct{}) job { return job{do: backUp} }),
		verb(a, "season end", "help_admin_season", session.Offer("--undo"), seasonJob),
		verb(a, "reset", "help_admin_reset", session.OfferCourses, resetJob),
		verb(a, "explain", "help_admin_explain", nil, func(_ *session.Session, t *task.Explain) job { return job{do: t.Do} }),
		verb(a, "doctor", "help_admin_doctor", nil, func(_ *session.Session, t *task.Doctor) job { return job{do: t.Do} }),
		verb(a, "purge", "help_admin_purge", nil, a.purgeJob),
		{Name: "admin confirm", Admin: true, MaxWords: 1, Run: a.confirm},
	}}
}

// verb reads its words into an Args, as the shell would.
func verb[Args any](a *admin, name string, help i18n.Key, complete func(*session.Session) []string, plan func(*session.Session, *Args) job) session.Verb {
	name = "admin " + name
	run := func(s *session.Session, at time.Time, words []string) {
		args, own := new(Args), session.State[asked](s)
		own.job = nil
		if err := parse(words, args); err != nil {
			if len(words) > 0 {
				s.Tell("admin_words_unread", i18n.Args{"words": text.Literal(strings.Join(words, " "))})
			}
			s.Help(name)
			return
		}
		j := plan(s, args)
		if j.question == nil {
			a.start(s, j)
			return
		}
		*own = asked{&j, own.number + 1, at.Add(questionLife)}
		s.Send(j.question)
		// The click carries the question's number, so that an old line cannot answer a new question.
		s.Send(s.Clickable(s.Render("offer_confirm", i18n.Args{"command": text.Literal(s.Command("admin confirm"))}), "admin confirm", strconv.Itoa(own.number)))
	}
	return session.Verb{Name: name, Help: help, Admin: true, MaxWords: session.AnyWords, Complete: complete, Run: run}
}

// parse takes words between double quotes for one, and options as a Japanese keyboard types them.
func parse(words []string, args any) error {
	line := csv.NewReader(strings.NewReader(strings.NewReplacer("＂", `"`, "“", `"`, "”", `"`).Replace(strings.Join(words, " "))))
	line.Comma, line.LazyQuotes = ' ', true
	words, _ = line.Read() // with lazy quotes, only an empty line fails
	for i, word := range words {
		if folded := input.FoldName(word); strings.HasPrefix(folded, "--") || strings.Trim(folded, "0123456789") == "" {
			words[i] = folded
		}
	}
	parser, err := kong.New(args, kong.NoDefaultHelp())
	if err == nil {
		_, err = parser.Parse(words)
	}
	return err
}

func (a *admin) confirm(s *session.Session, at time.Time, words []string) {
	own := session.State[asked](s)
	if own.job == nil || at.After(own.expires) || len(words) > 0 && session.Fold(words) != strconv.Itoa(own.number) {
		s.Tell("admin_no_question", nil)
		return
	}
	a.start(s, *own.job)
	own.job = nil
}

// start does a job in the background. It goes on if the admin leaves.
func (a *admin) start(s *session.Session, j job) {
	s.Background(taskTimeout, func(ctx context.Context) {
		select {
		case a.turn <- struct{}{}:
			defer func() { <-a.turn }()
		case <-time.After(time.Second): // one that has said its last word may still be saving its account
			s.Tell("admin_busy", nil)
			return
		}
		cfg := a.Settings().Config
		account := newAccount(s)
		defer account.end(cfg.DataDir)
		env := &task.Env{Audience: account.audience(), Config: cfg, Store: a.Store, Library: a.Library, Console: a.Console, MarkedFiles: a.MarkedFiles, ApplyCourses: a.ApplyCourses}
		account.fail(j.do(records.WithActor(ctx, records.Actor{Name: s.Conn.Name}), env))
	})
}
