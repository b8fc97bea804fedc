package config

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/scoreboard"
	"tasidecar/timing"
)

// MarksFile is the file in data_dir that holds the courses marked in the game.
const MarksFile = "marked-courses.json"

// Course is a [[course]] entry. It may leave out its zones, to refine a course
// made of pads or marked in the game.
type Course struct {
	// Line is where the entry starts.
	Line int
	ID   string
	// Alias is the name that the entry has in place of an id, if it does. ID is
	// then made from it.
	Alias string
	// Name has & colour codes. It and Short are empty unless the file has them.
	Name, Short   string
	Start, Finish timing.Zone
	Checkpoints   []Checkpoint
	Rules
}

// Checkpoint is a zone that a run must pass.
type Checkpoint struct {
	Zone timing.Zone
	// Spawn is where a runner is put back. It may be nil.
	Spawn *Spawn
}

func (c *Config) readCourses(root *table) {
	c.CourseDefaults = readRules(root.section("course_defaults"))

	byID, byShort := map[string]Course{}, map[string]Course{}
	for _, t := range root.list("course", func(t *table) { readCourse(t) }) {
		course := readCourse(t)
		c.checkCourse(t, course)
		if course.ID == "" {
			continue
		}
		short := strings.ToLower(cmp.Or(course.Short, scoreboard.Short(course.ID)))
		if other, taken := byID[course.ID]; taken {
			t.get("id").problem("%q is also the id of the course at line %d; give each course its own", cmp.Or(course.Alias, course.ID), other.Line)
		} else if other, taken := byShort[short]; taken {
			t.get("short").problem("%q is also the short form of the course at line %d; set short to something else for one of them", short, other.Line)
		} else {
			byID[course.ID], byShort[short] = course, course
		}
		c.Courses = append(c.Courses, course)
	}
}

func readCourse(t *table) Course {
	course := Course{Line: t.line}
	if id := t.get("id").title("dash"); id != "" {
		if course.ID = IDFor(id); course.ID != strings.ToLower(id) {
			course.Alias = id
		}
	}
	course.Name = t.get("name").title("&bDash")
	short := t.get("short")
	if text, ok := short.word("dash"); ok {
		if text == "" || scoreboard.Short(text) != text {
			short.problem("%q does not fit in an objective's name; write 1 to 8 letters (a-z), digits, _ and -", text)
		}
		course.Short = text
	}
	course.Start, course.Finish = t.get("start").zone(), t.get("finish").zone()
	checkpoints := t.get("checkpoints")
	for _, item := range checkpoints.items() {
		course.Checkpoints = append(course.Checkpoints, item.checkpoint())
	}
	if n := len(course.Checkpoints); n > MaxCheckpoints {
		checkpoints.problem("there are %d; keep to %d, or split the course", n, MaxCheckpoints)
	}
	course.Rules = readRules(t)
	return course
}

func (c *Config) checkCourse(t *table, course Course) {
	t.require("id", `give the course a short one that will not change, like id = "dash"`)
	if !c.hasOtherCourses() {
		for _, key := range []string{"start", "finish"} {
			t.require(key, "write %s = %s, or set pads.worlds if this course is made of pads", key, boxExample)
		}
	}
	if len(course.Checkpoints) == 0 && course.Start.Overlaps(course.Finish) {
		t.get("finish").problem("overlaps the start, so a run would end as it began; move one of them, or add checkpoints to make the course a lap")
	}
	items := t.get("checkpoints").items()
	for i, checkpoint := range course.Checkpoints {
		if checkpoint.Zone.Overlaps(course.Start) {
			items[i].problem("checkpoint %d overlaps the start, where a run begins again; move it out along the course", i+1)
		}
	}
	rules := course.Over(c.CourseDefaults)
	if course.TeleportTo != nil && len(*course.TeleportTo) > 0 && rules.Teleports != nil && *rules.Teleports != timing.TeleportsVisited {
		t.get("teleport_to").problem(`has an effect only with teleports = "visited"; set that, or remove this`)
	}
}

// hasOtherCourses reports whether pads, an admin in the game or an import can
// supply the zones that an entry leaves out.
func (c *Config) hasOtherCourses() bool {
	if len(c.Pads.Worlds) > 0 || len(c.Chat.Admins) > 0 {
		return true
	}
	_, err := os.Stat(filepath.Join(c.DataDir, MarksFile))
	return err == nil
}
