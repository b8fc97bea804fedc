package editor

import (
	"slices"
	"time"

	"tasidecar/internal/course"
	"tasidecar/internal/i18n"
	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/minecraft/text"
	"tasidecar/internal/session"
)

// clickWait is how long an admin has to click the block.
const clickWait = time.Minute

// awaitedClick is a "/ta course button" that has yet to get its block.
type awaitedClick struct {
	course string // an id
	until  time.Time
}

func parseButton(r *request, c *course.Course, words []string) (action, error) {
	if len(words) > 0 {
		return nil, r.usage(words)
	}
	return func() error {
		r.session.Later(func() {
			r.admin.click = awaitedClick{c.ID, time.Now().Add(clickWait)}
			r.session.Tell("button_click", named(c))
		})
		return nil
	}, nil
}

// takeClick keeps the click from the server and the other features, so that it opens no sign and joins no course.
func (e *editor) takeClick(s *session.Session, at time.Time, kind protocol.Kind, body []byte) (drop bool) {
	if kind != protocol.UseBlock {
		return false
	}
	a := session.State[admin](s)
	use, ok := s.Conn.Version.ReadUse(kind, body)
	if !ok || !use.OnBlock || at.After(a.click.until) || !s.IsAdmin() {
		return false
	}
	id := a.click.course
	a.click = awaitedClick{}
	e.verb("button", "", 1, func(r *request) error { return r.switchButton(id, use.Block) }).Run(s, at, []string{id})
	return true
}

// switchButton makes a block a button of the course, or no longer one.
func (r *request) switchButton(id string, block [3]int) error {
	catalog := r.Library.Catalog()
	c := catalog.FindWithDrafts(id)
	switch other, _ := catalog.WithButton(r.world, block); {
	case c == nil:
		return r.unknownCourse()
	case r.doubted:
		return message{key: "world_unknown"}
	case other != nil && other.ID != c.ID:
		return message{"button_taken", named(other)}
	}
	button, done := course.Button{Block: block, World: r.world}, i18n.Key("button_removed")
	marked, _ := c.Marked(course.RuleOf(course.ButtonsKey)).([]course.Button)
	next := slices.DeleteFunc(slices.Clone(marked), func(b course.Button) bool { return b == button })
	if len(next) == len(marked) {
		next, done = append(next, button), "button_set"
	}
	if len(next) > course.MaxButtons {
		return message{"too_many_buttons", i18n.Args{"most": text.Number(course.MaxButtons)}}
	}
	args := named(c)
	args["place"] = text.Literal(blockText(block))
	return r.edit(c, change{done: message{done, args}, apply: func(m *course.Marks) { m.Rules[course.ButtonsKey] = next }})()
}
