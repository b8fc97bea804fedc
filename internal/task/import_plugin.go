package task

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/records"
	"tasidecar/internal/records/importers/plugins"
)

// pluginCourse is what became of another timer's course.
type pluginCourse struct {
	plugins.Course
	ours    *course.Course // nil if it was refused
	refusal error
	existed bool
	times   int
}

// readPlugin adds a plugin's courses and gathers its times. It returns what gives the account.
func (t *Import) readPlugin(ctx context.Context, e *Env, path string, times *importedTimes) (explain func(), err error) {
	e.Progress(i18n.T("step_courses"), 0, -1)
	source, err := plugins.Open(ctx, path, e.Config.ServerFolder())
	if err != nil {
		return nil, err
	}
	defer source.Close()
	// The times are read once first, so that a damaged database adds no course.
	if _, err := source.Times(ctx, func(records.Finish) error { return nil }); err != nil {
		return nil, i18n.Error("plugin_times_unreadable", source.Plugin, err)
	}
	if e.ApplyCourses != nil {
		defer e.ApplyCourses() // before the account sends the admin to them
	}
	courses := map[string]*pluginCourse{}
	for i, theirs := range source.Courses {
		e.Progress(i18n.T("step_courses"), i, len(source.Courses))
		courses[theirs.Key] = t.addCourse(ctx, e.Library, theirs)
	}

	// A draft takes its times too. They belong to the layout that it has when it is first whole.
	leftOut, err := source.Times(ctx, func(f records.Finish) error {
		theirs := courses[f.Course]
		if theirs.times++; theirs.ours == nil {
			return nil
		}
		f.Course = theirs.ours.ID
		times.coming[f.Course] = true
		return times.add(records.Run{Finish: f})
	})
	return func() {
		e.Say(i18n.T("plugin_has", source.Plugin, i18n.Count("courses", len(source.Courses))))
		drafts := 0
		for _, theirs := range source.Courses {
			c := courses[theirs.Key]
			if c.explain(e, t.DryRun); c.ours != nil && c.ours.Need() != course.Ready {
				drafts++
			}
		}
		for _, reason := range slices.SortedFunc(maps.Keys(leftOut), func(a, b error) int { return strings.Compare(a.Error(), b.Error()) }) {
			e.Say(i18n.T("times_left_out", i18n.Count("times", leftOut[reason]), reason))
		}
		for _, note := range source.Notes {
			e.Say(i18n.T("plugin_note", note))
		}
		if server, err := detect.ReadServer(e.homeFolder()); err == nil && server.HasPlugin("geyser") {
			e.Warn(i18n.T("bedrock_needs_plugin", source.Plugin))
		}
		if drafts > 0 {
			e.Say(i18n.T("drafts_left", drafts, e.verb("course next")))
		}
	}, err
}

func (t *Import) addCourse(ctx context.Context, library *course.Library, theirs plugins.Course) *pluginCourse {
	result, name := &pluginCourse{Course: theirs}, theirs.Handle
	if mapped, found := t.Map[name]; found {
		if name = mapped; theirs.Name == theirs.Handle {
			theirs.Name = mapped
		}
	}
	if theirs.World != "" {
		theirs.World = library.Catalog().ScriptWorld(theirs.World)
	}
	edit, err := library.PlanAdd(name, theirs.Marks)
	if err == nil && !t.DryRun {
		err = library.Apply(ctx, edit)
	}
	switch {
	case errors.Is(err, course.ErrNameTaken), errors.Is(err, course.ErrChanged):
		result.ours, result.existed = library.Catalog().FindWithDrafts(name), true
	case err != nil:
		result.refusal = err
	default:
		result.ours = edit.After
	}
	return result
}

var draftNeeds = map[course.Need]i18n.Phrase{
	course.NeedsStart: i18n.T("need_start"), course.NeedsFinish: i18n.T("need_finish"), course.NeedsCheckpoint: i18n.T("need_checkpoint"),
}

func (p *pluginCourse) explain(e *Env, dryRun bool) {
	name := Printable(p.Handle)
	if p.ours == nil {
		e.Say(i18n.T("course_refused", name, cmp.Or(p.refusal, course.ErrChanged), i18n.Count("times", p.times)))
		return
	}
	c := p.ours.Commands
	checkpoints := i18n.Count("checkpoints", len(p.Checkpoints))
	rewards := i18n.Count("reward_commands", len(slices.Concat(c.OnStart, c.OnCheckpoint, c.OnFirst, c.OnFinish, c.OnBest, c.OnRecord)))
	state := i18n.T("course_added", checkpoints, rewards)
	if p.existed {
		state = i18n.T("course_existed")
	} else if dryRun {
		state = i18n.T("course_would_be_added", checkpoints, rewards)
	}
	if need := p.ours.Need(); need != course.Ready {
		state = i18n.T("course_as_draft", state, draftNeeds[need])
	}
	e.Say(i18n.T("course_state", name, state))
	if p.existed {
		return
	}
	for _, note := range p.Notes {
		e.Say(detail(note))
	}
	if len(p.Lost) > 0 {
		e.Say(detail(i18n.T("course_lost", i18n.Join(p.Lost, "; "))))
	}
}

// detail is a line under a course, which may quote the plugin's files.
func detail(line i18n.Phrase) i18n.Phrase {
	return func(l i18n.Language) string { return "    " + Printable(line.In(l)) }
}
