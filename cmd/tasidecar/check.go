package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/task"
	"tasidecar/timing"
)

type checkCmd struct {
	configFlag
}

func (c *checkCmd) Help() string {
	return "Reads the config and the secret files that it names, and lists every problem with its line. " +
		"It says which changes would wait for an admin. It opens no port and changes nothing. Warnings do not make it fail."
}

func (c *checkCmd) Run(ctx context.Context) error {
	cfg, library, err := c.openCourses(config.Load)
	if err != nil {
		return err
	}
	for _, warning := range cfg.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	for _, folder := range cfg.Pads.Worlds {
		if _, err := os.ReadDir(folder); err != nil {
			fmt.Fprintf(os.Stderr, "warning: pads.worlds: %v; fix the path, or let this user read the folder\n", err)
		}
	}
	catalog := library.Catalog()
	warnOfCourses(catalog)
	adviseStrict(cfg.Path, catalog)
	warnOfChanges(ctx, cfg, catalog)
	fmt.Printf("%s is valid. Courses: %d.\n", c.Config, len(catalog.All()))
	// A container's or a rented host's time zone is seldom the owner's.
	const layout = "2006-01-02 15:04 -07:00"
	for _, event := range comingEvents(catalog) {
		fmt.Printf("Event %q is open from %s to %s.\n", event.ID, event.From.Format(layout), event.To.Format(layout))
	}
	return nil
}

// warnOfChanges says nothing of records that it cannot read, unless a layout has changed.
func warnOfChanges(ctx context.Context, cfg *config.Config, catalog *course.Catalog) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var review records.Review
	store, err := records.Peek(ctx, task.StoreOptions(cfg))
	if err == nil {
		defer store.Close()
		review, err = store.Review(ctx, catalog)
	}
	if err == nil {
		printQuestions(os.Stderr, "warning: ", review.Questions, catalog)
	} else if slices.ContainsFunc(catalog.All(), (*course.Course).Waits) {
		fmt.Fprintln(os.Stderr, "warning: a layout has changed, and the records cannot tell whether that will wait for an admin:", err)
	}
}

// comingEvents lists those that have not closed.
func comingEvents(catalog *course.Catalog) []course.Event {
	return slices.DeleteFunc(slices.Clone(catalog.Events()), func(e course.Event) bool { return e.To.Before(time.Now()) })
}

// adviseStrict names the courses of coming events on which a player could gain
// from shaping their own lag.
func adviseStrict(path string, catalog *course.Catalog) {
	for _, event := range comingEvents(catalog) {
		estimated := slices.DeleteFunc(slices.Clone(event.Courses), func(id string) bool {
			return catalog.ByID(id) == nil || catalog.ByID(id).Strictness != timing.StrictNever
		})
		if len(estimated) > 0 {
			fmt.Fprintf(os.Stderr, "warning: %s:%d: event %q has courses that are not strict: %s. An older client's time is then an estimate, "+
				"which a player who shapes their lag can beat; take strict = false off them before it opens\n", path, event.Line, event.ID, strings.Join(estimated, ", "))
		}
	}
}
