package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"tasidecar/internal/chat"
	"tasidecar/internal/world"
	"tasidecar/scoreboard"
	"tasidecar/timing"
)

// Course is a [[course]] entry. It may leave out its zones, to refine a course
// made of pads or marked in the game.
type Course struct {
	// Line is where the entry starts.
	Line int
	// ID is in lower case.
	ID string
	// Name has & colour codes. It and Short are empty unless the file has them.
	Name, Short   string
	Start, Finish timing.Zone
	Checkpoints   []timing.Zone
	Rules
}

// Rules are the settings that [course_defaults] can give too. Nil is not set.
type Rules struct {
	World        *string
	StartOn      *timing.StartOn
	AnyOrder     *bool
	Teleports    *timing.Teleports
	TeleportTo   *timing.Zone
	Forbid       *timing.Activity
	Spawn        *Spawn
	RankOldTimes *bool
}

// Over gives r, with what it leaves unset taken from base.
func (r Rules) Over(base Rules) Rules {
	return Rules{
		World:        cmp.Or(r.World, base.World),
		StartOn:      cmp.Or(r.StartOn, base.StartOn),
		AnyOrder:     cmp.Or(r.AnyOrder, base.AnyOrder),
		Teleports:    cmp.Or(r.Teleports, base.Teleports),
		TeleportTo:   cmp.Or(r.TeleportTo, base.TeleportTo),
		Forbid:       cmp.Or(r.Forbid, base.Forbid),
		Spawn:        cmp.Or(r.Spawn, base.Spawn),
		RankOldTimes: cmp.Or(r.RankOldTimes, base.RankOldTimes),
	}
}

// Limits on a course, from any source.
const (
	MaxID          = 32
	MaxName        = 200
	MaxCheckpoints = 200
)

var (
	courseID = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

	startOns   = map[string]timing.StartOn{"leave": timing.StartOnLeave, "enter": timing.StartOnEnter}
	anyOrders  = map[string]bool{"listed": false, "any": true}
	teleports  = map[string]timing.Teleports{"visited": timing.TeleportsVisited, "allow": timing.TeleportsAllow, "void": timing.TeleportsVoid}
	activities = map[string]timing.Activity{
		"flight": timing.Flight, "gliding": timing.Gliding, "riding": timing.Riding, "effects": timing.Effects, "walking": timing.Walking,
	}
)

// CheckID says why id cannot name a course. Ids go into console commands and
// URLs as they are.
func CheckID(id string) error {
	if len(id) > MaxID || !courseID.MatchString(id) {
		return fmt.Errorf("an id is up to %d of a-z, 0-9, _ and -, starting with a letter or digit; other text goes in the course's name", MaxID)
	}
	return nil
}

// CheckName says why name cannot be shown as a course's name.
func CheckName(name string) error {
	switch {
	case strings.TrimSpace(chat.Parse(name).Plain()) == "":
		return errors.New("the name has nothing to show; write some text besides colour codes")
	case utf8.RuneCountInString(name) > MaxName:
		return fmt.Errorf("the name is too long; shorten it to %d characters, colour codes included", MaxName)
	case strings.ContainsFunc(name, unicode.IsControl):
		return errors.New("the name holds a line break or a control character; keep it to one line")
	}
	return nil
}

func (c *Config) readCourses(root *table) {
	c.CourseDefaults = readRules(root.section("course_defaults"))

	list := root.get("course")
	if _, isList := list.raw.([]any); list.isSet() && !isList {
		list.problem("start each course with a line [[course]], in double brackets")
		list.raw = nil
	}
	// An empty entry is read too, so that a course's key that has strayed into
	// another section is recognised in a file with no course.
	empty, _ := root.child("course", "", nil).table()
	readCourse(empty)

	byID, byShort := map[string]Course{}, map[string]Course{}
	for _, item := range list.items() {
		t, ok := item.table()
		if !ok {
			continue
		}
		course := readCourse(t)
		c.checkCourse(t, course)
		if course.ID == "" {
			continue
		}
		short := strings.ToLower(cmp.Or(course.Short, scoreboard.Short(course.ID)))
		if other, taken := byID[course.ID]; taken {
			t.get("id").problem("%q is also the id of the course at line %d; give each course its own", course.ID, other.Line)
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
	id, name, short := t.get("id"), t.get("name"), t.get("short")
	if text, ok := id.word("dash"); ok {
		if err := CheckID(strings.ToLower(text)); err != nil {
			id.problem("%v", err)
		} else {
			course.ID = strings.ToLower(text)
		}
	}
	if text, ok := name.word("&bDash"); ok {
		if err := CheckName(text); err != nil {
			name.problem("%v", err)
		}
		course.Name = text
	}
	if text, ok := short.word("dash"); ok {
		if text == "" || scoreboard.Short(text) != text {
			short.problem("%q does not fit in an objective's name; write 1 to 8 letters (a-z), digits, _ and -", text)
		}
		course.Short = text
	}
	course.Start, course.Finish = t.get("start").zone(), t.get("finish").zone()
	checkpoints := t.get("checkpoints")
	for _, item := range checkpoints.items() {
		course.Checkpoints = append(course.Checkpoints, item.zone())
	}
	if n := len(course.Checkpoints); n > MaxCheckpoints {
		checkpoints.problem("there are %d; keep to %d, or split the course", n, MaxCheckpoints)
	}
	course.Rules = readRules(t)
	return course
}

func (c *Config) checkCourse(t *table, course Course) {
	if !t.get("id").isSet() {
		t.missing("id", `give the course a short one that will not change, like id = "dash"`)
	}
	// Pads, or an admin in the game, can supply what an entry leaves out.
	if len(c.Pads.Worlds) == 0 && len(c.Chat.Admins) == 0 {
		for _, key := range []string{"start", "finish"} {
			if !t.get(key).isSet() {
				t.missing(key, "write %s = %s, or set pads.worlds if this course is made of pads", key, boxExample)
			}
		}
	}
	if len(course.Checkpoints) == 0 && course.Start.Overlaps(course.Finish) {
		t.get("finish").problem("overlaps the start, so a run would end as it began; move one of them, or add checkpoints to make the course a lap")
	}
	items := t.get("checkpoints").items()
	for i, checkpoint := range course.Checkpoints {
		if checkpoint.Overlaps(course.Start) {
			items[i].problem("checkpoint %d overlaps the start, where a run begins again; move it out along the course", i+1)
		}
	}
	rules := course.Over(c.CourseDefaults)
	if course.TeleportTo != nil && len(*course.TeleportTo) > 0 && rules.Teleports != nil && *rules.Teleports != timing.TeleportsVisited {
		t.get("teleport_to").problem(`has an effect only with teleports = "visited"; set that, or remove this`)
	}
}

func readRules(t *table) Rules {
	rules := Rules{
		StartOn:   lookUp(t.get("start_on"), startOns),
		AnyOrder:  lookUp(t.get("checkpoint_order"), anyOrders),
		Teleports: lookUp(t.get("teleports"), teleports),
		Spawn:     t.get("spawn").spawn(),
	}
	place := t.get("world")
	if text, ok := place.word("nether"); ok {
		rules.World = new(world.Name(text))
		if text == "" {
			place.problem(`is empty; write "overworld", "nether", "end" or the name of a world`)
		}
	}
	if targets := t.get("teleport_to"); targets.isSet() {
		rules.TeleportTo = new(targets.boxes())
	}
	if forbid := t.get("forbid"); forbid.isSet() {
		rules.Forbid = new(timing.Activity)
		for _, item := range forbid.items() {
			if activity := lookUp(item, activities); activity != nil {
				*rules.Forbid |= *activity
			}
		}
		if both := timing.Riding | timing.Walking; *rules.Forbid&both == both {
			forbid.problem(`"riding" and "walking" together leave no way to move; take one out`)
		}
	}
	if rank, ok := t.get("rank_old_times").boolean(); ok {
		rules.RankOldTimes = &rank
	}
	return rules
}
