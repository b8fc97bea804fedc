package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/feature/changes"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
)

type changesCmd struct {
	List changesListCmd `cmd:"" default:"withargs" help:"List the changes that wait."`
	Keep changesKeepCmd `cmd:"" help:"Make a change, and keep the times."`
	Anew changesAnewCmd `cmd:"" help:"Make a change, and begin an empty ranking."`
}

func (*changesCmd) Help() string {
	return "A change of a course or an event that would take times off a ranking waits for an answer, which holds for every sidecar. " +
		"You can give it before the reload. No answer deletes a time."
}

type changesListCmd struct {
	configFlag
}

func (c *changesListCmd) Run(ctx context.Context) error {
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	review, err := db.Review(ctx, db.Library.Catalog())
	if err == nil && len(review.Questions) == 0 {
		fmt.Println("No change waits for an admin.")
	}
	printQuestions(os.Stdout, "", review.Questions, db.Library.Catalog())
	return err
}

func printQuestions(to io.Writer, prefix string, questions []records.Question, catalog *course.Catalog) {
	for _, q := range questions {
		fmt.Fprintln(to, prefix+task.Printable(changes.Plain(q, catalog)))
		for _, line := range changes.PlainAnswers(q, catalog, "tasidecar changes") {
			fmt.Fprintln(to, "  "+line)
		}
	}
}

type answerFlags struct {
	configFlag
	Name []string `arg:"" optional:"" help:"The course or the event."`
	All  bool     `help:"Give every open question this answer."`
}

type (
	changesKeepCmd struct{ answerFlags }
	changesAnewCmd struct{ answerFlags }
)

func (c *changesKeepCmd) Run(ctx context.Context) error { return c.answer(ctx, true) }
func (c *changesAnewCmd) Run(ctx context.Context) error { return c.answer(ctx, false) }

func (c answerFlags) answer(ctx context.Context, keep bool) error {
	name := strings.Join(c.Name, " ")
	if c.All == (name != "") {
		return errors.New(`name one course or event, or give --all; "tasidecar changes" lists them`)
	}
	db, err := c.openRecords(ctx)
	if err != nil {
		return err
	}
	defer db.Close()
	review, err := db.Review(ctx, db.Library.Catalog())
	if err != nil {
		return err
	}
	questions := changes.Named(review.Questions, db.Library.Catalog(), name)
	if c.All || len(questions) == 0 && name == "all" { // as in the game
		questions = changes.Open(review.Questions)
	} else if len(questions) == 0 {
		return fmt.Errorf(`no change waits for %q; "tasidecar changes" lists those that do`, name)
	}
	if err := db.Answer(db.asUser(ctx, ""), keep, questions...); err != nil {
		return err
	}
	done := "Began anew"
	if keep {
		done = "Kept the times"
	}
	fmt.Printf("%s for %s. A sidecar follows at once, or when it next loads the change.\n", done, countOf(len(questions), "change"))
	return nil
}
