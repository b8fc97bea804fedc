package editor

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/feature/editor/outline"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
	"tasidecar/internal/task"
	"tasidecar/timing"
)

const (
	// pageLength fits in an open chat window, with a title and a last line.
	pageLength = 16
	// maxBoxesShown keeps a zone to about a line.
	maxBoxesShown = 3
)

// line is a message, and the verb with its words that a click on it runs, if any.
type line struct {
	message
	click string
}

func (r *request) list() error {
	var lines []line
	for _, c := range withDrafts(r.Library.Catalog()) {
		args := named(c)
		args["id"], args["count"] = text.Literal(c.ID), text.Number(len(c.Checkpoints))
		key := i18n.Key("course_row")
		if !isReady(c) {
			key = "draft_row"
		}
		lines = append(lines, line{message{key, args}, "course info " + c.ID})
	}
	if len(lines) == 0 {
		return message{key: "no_courses"}
	}
	page, err := r.pageNumber(r.words)
	if err == nil {
		r.showPage(message{"course_list_title", i18n.Args{"count": text.Number(len(lines))}}, lines, page, "course list")
	}
	return err
}

// parseInfo reads "[page N]".
func parseInfo(r *request, c *course.Course, words []string) (action, error) {
	number, paged := cutWord(words, "page")
	if paged != (len(number) > 0) {
		return nil, r.usage(words)
	}
	page, err := r.pageNumber(number)
	return func() error {
		args := named(c)
		args["id"], args["world"], args["source"] = text.Literal(c.ID), text.Literal(c.World), text.Literal(c.Source.String())
		r.showPage(message{"course_info_title", args}, describe(c), page, "course info "+c.ID+" page")
		return nil
	}, err
}

func describe(c *course.Course) (lines []line) {
	add := func(key i18n.Key, styled string) i18n.Args {
		args := i18n.Args{"value": text.Literal(styled)}
		if styled != "" {
			lines = append(lines, line{message: message{key, args}})
		}
		return args
	}
	if !isReady(c) {
		lines = append(lines, line{message: message{key: "info_draft"}})
	}
	for _, flaw := range c.Flaws() {
		lines = append(lines, line{message: flawMessage(flaw)})
	}
	add("info_rules", strings.Join(c.Rules(), ", "))
	if isReady(c) {
		add("info_objectives", strings.Join(task.ObjectivesOf(c), " "))
	}
	add("info_spawn", spawnText(c.Spawn))
	add("info_fall_zones", zoneText(c.FallZones))
	add("info_teleport_to", zoneText(c.TeleportTo))
	add("info_start", zoneText(c.Start))
	for i, zone := range c.Checkpoints {
		key, spawn := i18n.Key("info_checkpoint"), spawnText(c.CheckpointSpawn(i))
		if spawn != "" {
			key = "info_checkpoint_spawn"
		}
		args := add(key, zoneText(zone))
		args["number"], args["spawn"] = text.Number(i+1), text.Literal(spawn)
	}
	add("info_finish", zoneText(c.Finish))
	return lines
}

func boxText(box timing.Box) string { return blockText(box.From) + " .. " + blockText(box.To) }

func zoneText(zone timing.Zone) string {
	var boxes []string
	for _, box := range zone[:min(len(zone), maxBoxesShown)] {
		boxes = append(boxes, boxText(box))
	}
	if more := len(zone) - maxBoxesShown; more > 0 {
		boxes = append(boxes, fmt.Sprintf("+%d", more))
	}
	return strings.Join(boxes, ", ")
}

func spawnText(spawn *course.Spawn) string {
	if spawn == nil {
		return ""
	}
	text := fmt.Sprintf("%.1f %.1f %.1f", spawn.X, spawn.Y, spawn.Z)
	if spawn.Facing {
		text += fmt.Sprintf(" (%d, %d)", int(math.Round(spawn.Yaw)), int(math.Round(spawn.Pitch)))
	}
	return text
}

var flawMessages = map[course.FlawKind]i18n.Key{
	course.JoinableWithoutSpawn:   "flaw_no_spawn",
	course.MountsWithoutRiding:    "flaw_mounts",
	course.PlaceInFall:            "flaw_fall",
	course.SpawnOutsideCheckpoint: "flaw_spawn_outside",
}

func flawMessage(flaw course.Flaw) message {
	return message{flawMessages[flaw.Kind], i18n.Args{"number": text.Number(flaw.Checkpoint)}}
}

func (r *request) pageNumber(words []string) (int, error) {
	page, err := strconv.Atoi(session.Fold(words))
	if len(words) > 0 && (err != nil || page < 1) {
		return 0, r.usage(words)
	}
	return max(page, 1), nil
}

// showPage shows the last page for a number past the end.
func (r *request) showPage(title message, lines []line, page int, verb string) {
	pager := feature.Pager{Page: page, Total: len(lines), Length: pageLength, Command: func(page int) string { return verb + " " + strconv.Itoa(page) }}
	r.say(title)
	for _, each := range feature.OnPage(pager, lines) {
		shown := each.render(r.session)
		if each.click != "" {
			shown = r.session.Clickable(shown, each.click)
		}
		r.session.Send(shown)
	}
	pager.SendNext(r.session, "editor_next_page")
}

func parseShow(r *request, c *course.Course, words []string) (action, error) {
	if len(words) > 0 {
		return nil, r.usage(words)
	}
	return func() error {
		if !r.outline(c) {
			return message{"shown_elsewhere", i18n.Args{"course": text.Parse(c.Name), "world": text.Literal(c.World)}}
		}
		args := named(c)
		args["blocks"], args["seconds"] = text.Number(outline.Reach), text.Number(int(outline.Lasts.Seconds()))
		r.say(message{"course_shown", args})
		return nil
	}, nil
}

// outline draws a course's zones, and reports whether the admin is in its world.
func (r *request) outline(c *course.Course) bool {
	here := r.Library.Catalog().IsIn(c, r.world)
	if here {
		r.session.Later(func() { outline.Show(r.session, &c.Course) })
	}
	return here
}
