package editor

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"tasidecar/internal/chat"
	"tasidecar/internal/course"
	"tasidecar/internal/outline"
	"tasidecar/internal/players"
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
		args["id"], args["count"] = chat.Literal(c.ID), chat.Number(len(c.Checkpoints))
		key := chat.CourseRow
		if !isReady(c) {
			key = chat.DraftRow
		}
		lines = append(lines, line{message{key, args}, "course info " + c.ID})
	}
	if len(lines) == 0 {
		return message{key: chat.NoCourses}
	}
	page, err := r.pageNumber(r.words)
	if err == nil {
		r.showPage(message{chat.CourseListTitle, chat.Args{"count": chat.Number(len(lines))}}, lines, page, "course list")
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
		args["id"], args["world"], args["source"] = chat.Literal(c.ID), chat.Literal(c.World), chat.Literal(c.Source.String())
		r.showPage(message{chat.CourseInfoTitle, args}, describe(c), page, "course info "+c.ID+" page")
		return nil
	}, err
}

func describe(c *course.Course) (lines []line) {
	add := func(key chat.Key, text string) chat.Args {
		args := chat.Args{"value": chat.Literal(text)}
		if text != "" {
			lines = append(lines, line{message: message{key, args}})
		}
		return args
	}
	if !isReady(c) {
		lines = append(lines, line{message: message{key: chat.InfoDraft}})
	}
	for _, flaw := range c.Flaws() {
		lines = append(lines, line{message: flawMessage(flaw)})
	}
	add(chat.InfoRules, strings.Join(c.Rules(), ", "))
	add(chat.InfoSpawn, spawnText(c.Spawn))
	add(chat.InfoFallZones, zoneText(c.FallZones))
	add(chat.InfoTeleportTo, zoneText(c.TeleportTo))
	add(chat.InfoStart, zoneText(c.Start))
	for i, zone := range c.Checkpoints {
		key, spawn := chat.InfoCheckpoint, spawnText(c.CheckpointSpawn(i))
		if spawn != "" {
			key = chat.InfoCheckpointSpawn
		}
		args := add(key, zoneText(zone))
		args["number"], args["spawn"] = chat.Number(i+1), chat.Literal(spawn)
	}
	add(chat.InfoFinish, zoneText(c.Finish))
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

var flawMessages = map[course.FlawKind]chat.Key{
	course.JoinableWithoutSpawn:   chat.FlawNoSpawn,
	course.MountsWithoutRiding:    chat.FlawMounts,
	course.PlaceInFall:            chat.FlawFall,
	course.SpawnOutsideCheckpoint: chat.FlawSpawnOutside,
}

func flawMessage(flaw course.Flaw) message {
	return message{flawMessages[flaw.Kind], chat.Args{"number": chat.Number(flaw.Checkpoint)}}
}

func (r *request) pageNumber(words []string) (int, error) {
	page, err := strconv.Atoi(players.Fold(words))
	if len(words) > 0 && (err != nil || page < 1) {
		return 0, r.usage(words)
	}
	return max(page, 1), nil
}

// showPage shows the last page for a number past the end.
func (r *request) showPage(title message, lines []line, page int, verb string) {
	pages := max(1, (len(lines)+pageLength-1)/pageLength)
	page = min(page, pages)
	shown := append([]line{{message: title}}, lines[(page-1)*pageLength:min(len(lines), page*pageLength)]...)
	if page < pages {
		next := verb + " " + strconv.Itoa(page+1)
		args := chat.Args{"page": chat.Number(page), "pages": chat.Number(pages), "command": chat.Literal(r.session.Command(next))}
		shown = append(shown, line{message{chat.EditorNextPage, args}, next})
	}
	r.session.Locked(func() {
		for _, each := range shown {
			text := each.render(r.session)
			if each.click != "" {
				text = r.session.Clickable(text, each.click)
			}
			r.session.Send(text)
		}
	})
}

func parseShow(r *request, c *course.Course, words []string) (action, error) {
	if len(words) > 0 {
		return nil, r.usage(words)
	}
	return func() error {
		if !r.outline(c) {
			return message{chat.ShownElsewhere, chat.Args{"course": chat.Parse(c.Name), "world": chat.Literal(c.World)}}
		}
		args := named(c)
		args["blocks"], args["seconds"] = chat.Number(outline.Reach), chat.Number(int(outline.Lasts.Seconds()))
		r.say(message{chat.CourseShown, args})
		return nil
	}, nil
}

// outline draws a course's zones, and reports whether the admin is in its world.
func (r *request) outline(c *course.Course) bool {
	here := r.Library.Catalog().IsIn(c, r.world)
	if here {
		r.session.Locked(func() { outline.Show(r.session, &c.Course) })
	}
	return here
}
