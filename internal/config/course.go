package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input/setting"
	"tasidecar/scoreboard"
	"tasidecar/timing"
)

func (c reader) readCourses(root *setting.Table) {
	c.CourseDefaults = course.ReadRules(root.Section("course_defaults"))

	byID, byShort := map[string]course.Entry{}, map[string]course.Entry{}
	for _, t := range root.List("course", func(t *setting.Table) { readCourse(t) }) {
		entry := readCourse(t)
		c.checkCourse(t, entry)
		if entry.ID == "" {
			continue
		}
		short := strings.ToLower(cmp.Or(entry.Short, scoreboard.Short(entry.ID)))
		if other, taken := byID[entry.ID]; taken {
			t.Get("id").Problem("course_id_twice", i18n.Quote(cmp.Or(entry.Alias, entry.ID)), other.Line)
		} else if other, taken := byShort[short]; taken {
			t.Get("short").Problem("course_short_twice", i18n.Quote(short), other.Line)
		} else {
			byID[entry.ID], byShort[short] = entry, entry
		}
		c.Courses = append(c.Courses, entry)
	}
}

func readCourse(t *setting.Table) course.Entry {
	entry := course.Entry{Line: t.Line}
	if id := readTitle(t.Get("id"), "dash"); id != "" {
		if entry.ID = course.IDFor(id); entry.ID != strings.ToLower(id) {
			entry.Alias = id
		}
	}
	entry.Name = readTitle(t.Get("name"), "&bDash")
	short := t.Get("short")
	if text, ok := short.Word("dash"); ok {
		if text == "" || scoreboard.Short(text) != text {
			short.Problem("bad_short", i18n.Quote(text))
		}
		entry.Short = text
	}
	entry.Start, entry.Finish = course.ReadZone(t.Get("start")), course.ReadZone(t.Get("finish"))
	checkpoints := t.Get("checkpoints")
	if n := checkpoints.Len(); n > course.MaxCheckpoints {
		checkpoints.Problem("too_many_checkpoints", n, course.MaxCheckpoints)
	} else {
		for _, item := range checkpoints.Items() {
			entry.Checkpoints = append(entry.Checkpoints, course.ReadCheckpoint(item))
		}
	}
	entry.Rules = course.ReadRules(t)
	return entry
}

func (c reader) checkCourse(t *setting.Table, entry course.Entry) {
	t.Require("id", i18n.T("course_needs_id"))
	if !c.hasOtherCourses() {
		for _, key := range []string{"start", "finish"} {
			t.Require(key, i18n.T("course_needs_zone", key, course.BoxExample))
		}
	}
	if t.Get("checkpoints").Len() == 0 && entry.Start.Overlaps(entry.Finish) {
		t.Get("finish").Problem("finish_in_start")
	}
	items := t.Get("checkpoints").Items()
	for i, checkpoint := range entry.Checkpoints {
		if checkpoint.Zone.Overlaps(entry.Start) {
			items[i].Problem("checkpoint_in_start", i+1)
		}
	}
	teleports, isSet := entry.Rules.Over(c.CourseDefaults)["teleports"]
	if targets, _ := entry.Rules["teleport_to"].(timing.Zone); len(targets) > 0 && isSet && teleports != timing.TeleportsVisited {
		t.Get("teleport_to").Problem("teleport_to_unused")
	}
}

// hasOtherCourses reports whether pads, an admin in the game or an import can
// supply the zones that an entry leaves out.
func (c reader) hasOtherCourses() bool {
	if len(c.Pads.Worlds) > 0 || len(c.Chat.Admins) > 0 || c.Chat.FollowsOperators && c.Backend.ServerDir != "" {
		return true
	}
	_, err := os.Stat(filepath.Join(c.DataDir, course.MarksFile))
	return err == nil
}

// readTitle reads a name or an id, as it is written. It gives "" for a wrong one.
func readTitle(v setting.Value, example string) string {
	text, ok := v.Word(example)
	if err := course.CheckName(text); ok && err != nil {
		v.Problem("as_it_is", err)
		return ""
	}
	return text
}
