package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/course"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/plugins"
)

// pluginCourse is what became of another timer's course.
type pluginCourse struct {
	plugins.Course
	ours    *course.Course // nil if it was refused
	refusal error
	existed bool
	waiting int // times that come once it is a whole course
}

// readPlugin adds a plugin's courses and gathers its times. It returns what prints the account.
func (c *importCmd) readPlugin(ctx context.Context, db *shellRecords, times *importedTimes) (explain func(), err error) {
	source, err := plugins.Open(ctx, c.File)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// The times are read once first, so that a damaged database adds no course.
	if _, err := source.Times(ctx, func(records.Finish) error { return nil }); err != nil {
		return nil, fmt.Errorf("cannot read %s's times: %w", source.Plugin, err)
	}
	cfg, library, err := c.openCourses(config.LoadForShell)
	if err != nil {
		return nil, err
	}
	courses := map[string]*pluginCourse{}
	for _, theirs := range source.Courses {
		courses[theirs.Key] = c.addCourse(ctx, library, theirs)
	}
	db.catalog = library.Catalog()

	leftOut, err := source.Times(ctx, func(f records.Finish) error {
		theirs := courses[f.Course]
		if theirs.ours == nil || theirs.ours.Need() != course.Ready {
			theirs.waiting++
			return nil
		}
		f.Course = theirs.ours.ID
		times.coming[f.Course] = true
		return times.add(records.Run{Finish: f})
	})
	return func() {
		fmt.Printf("%s has %s:\n", source.Plugin, countOf(len(source.Courses), "course"))
		for _, theirs := range source.Courses {
			courses[theirs.Key].explain("/"+cfg.Chat.Command, c.DryRun)
		}
		for _, reason := range slices.SortedFunc(maps.Keys(leftOut), func(a, b error) int { return strings.Compare(a.Error(), b.Error()) }) {
			fmt.Printf("Left out %s: %v.\n", countOf(leftOut[reason], "time"), reason)
		}
		for _, note := range source.Notes {
			fmt.Printf("Note: %s.\n", note)
		}
	}, err
}

func (c *importCmd) addCourse(ctx context.Context, library *course.Library, theirs plugins.Course) *pluginCourse {
	result := &pluginCourse{Course: theirs}
	if mapped, found := c.Map[theirs.Name]; found {
		theirs.Name = mapped
	}
	if theirs.World != "" {
		theirs.World = library.Catalog().ScriptWorld(theirs.World)
	}
	edit, err := library.PlanAdd(theirs.Marks)
	if err == nil && !c.DryRun {
		err = library.Apply(ctx, edit)
	}
	switch {
	case errors.Is(err, course.ErrNameTaken), errors.Is(err, course.ErrChanged):
		result.ours, result.existed = library.Catalog().FindWithDrafts(theirs.Name), true
	case err != nil:
		result.refusal = err
	default:
		result.ours = edit.After
	}
	return result
}

func (p *pluginCourse) explain(command string, dryRun bool) {
	state := "added"
	if p.existed {
		state = "already here, and left as it is"
	} else if dryRun {
		state = "would be added"
	}
	if p.refusal == nil && !p.existed {
		c := p.ours.Commands
		state += fmt.Sprintf(" with %s and %s", countOf(len(p.Checkpoints), "checkpoint"),
			countOf(len(slices.Concat(c.OnStart, c.OnCheckpoint, c.OnFirst, c.OnFinish, c.OnBest, c.OnRecord)), "reward command"))
	}
	switch {
	case p.refusal != nil:
		state = fmt.Sprintf("not added: %v. Make it by hand under that name", p.refusal)
	case p.ours.Need() != course.Ready:
		missing := map[course.Need]string{course.NeedsStart: "start", course.NeedsFinish: "finish", course.NeedsCheckpoint: "checkpoint"}[p.ours.Need()]
		state += fmt.Sprintf(", as a draft with no %s. Stand there and type: %s course %[1]s %[3]s", missing, command, printable(p.ours.Typed()))
	}
	fmt.Printf("  %s: %s\n", printable(p.Name), state)
	if p.waiting > 0 {
		fmt.Printf("    Then import again for its %s.\n", countOf(p.waiting, "time"))
	}
	if !p.existed && len(p.Lost) > 0 {
		fmt.Printf("    Not carried over: %s.\n", printable(strings.Join(p.Lost, "; ")))
	}
}
