// Package editor lets admins build courses in the game, scan for pads and reload.
package editor

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course"
	"tasidecar/internal/feature"
	"tasidecar/internal/feature/editor/outline"
	"tasidecar/internal/i18n"
	"tasidecar/internal/session"
	"tasidecar/timing"
)

const (
	// editTimeout covers a command's wait for the admin's earlier ones.
	editTimeout = 30 * time.Second
	// maxOffered is the most courses that completion offers.
	maxOffered = 100
)

type editor struct {
	feature.Parts

	mu sync.Mutex // guards history
	// history holds each admin's edits, oldest first. It outlasts a connection.
	history map[uuid.UUID][]*proposal
}

// admin is the editor's state for one connection.
type admin struct {
	// These are guarded by the player's lock.
	corners []corner
	click   awaitedClick
	// latest is closed when the newest command has been answered.
	latest chan struct{}

	// These belong to the command whose turn it is.
	question  *proposal
	questions int
}

// request is one command, with the admin's place at the moment it was typed.
type request struct {
	*editor
	ctx     context.Context
	session *session.Session
	admin   *admin

	verb    string
	words   []string
	world   string
	spot    course.Spawn
	placed  bool // whether world and spot are known
	doubted bool // world is only a guess
	corners []corner
}

// New gives the admins' verbs, and the hooks that outline a course.
func New(parts feature.Parts) session.Feature {
	e := &editor{Parts: parts, history: map[uuid.UUID][]*proposal{}}
	onCourse := func(name string, help i18n.Key, parse parser, then ...string) session.Verb {
		verb := e.verb(name, help, session.AnyWords, func(r *request) error { return r.runOnCourse(parse) })
		verb.Complete = offerCourses(then)
		return verb
	}
	f := outline.Hooks()
	f.FromClient = e.takeClick
	f.Verbs = []session.Verb{
		onCourse("start", "help_course_start", parseStart, cornersWord),
		onCourse("finish", "help_course_finish", parseFinish, cornersWord),
		onCourse("checkpoint", "help_course_checkpoint", parseCheckpoint, cornersWord),
		{Name: "course corner", Help: "help_course_corner", Admin: true, Run: markCorner},
		onCourse("insert", "help_course_insert", parseInsert, checkpointWord),
		onCourse("move", "help_course_move", parseMove, checkpointWord),
		onCourse("spawn", "help_course_spawn", parseSpawn, checkpointWord),
		onCourse("button", "help_course_button", parseButton),
		onCourse("name", "help_course_name", parseName),
		onCourse("world", "help_course_world", parseWorld),
		onCourse("set", "help_course_set", parseSet, course.TypedRules()...),
		onCourse("remove", "help_course_remove", parseRemove, checkpointWord, spawnWord),
		e.verb("undo", "help_course_undo", 0, (*request).undo),
		e.verb("list", "help_course_list", 1, (*request).list),
		onCourse("info", "help_course_info", parseInfo),
		onCourse("show", "help_course_show", parseShow),
		e.verb("confirm", "", 1, func(r *request) error { return r.answer(false) }),
		e.verb("keep", "", 1, func(r *request) error { return r.answer(true) }),
		{Name: "scan", Help: "help_scan", Admin: true, Run: e.scan},
		{Name: "reload", Help: "help_reload", Admin: true, Run: e.reload},
	}
	return f
}

// verb makes a "course" verb that runs off the relay. One admin's commands run
// in the order in which they were typed.
func (e *editor) verb(name string, help i18n.Key, maxWords int, run func(*request) error) session.Verb {
	name = "course " + name
	return session.Verb{Name: name, Help: help, Admin: true, MaxWords: maxWords, Run: func(s *session.Session, _ time.Time, words []string) {
		a := session.State[admin](s)
		r := &request{editor: e, session: s, admin: a, verb: name, words: words, corners: slices.Clone(a.corners)}
		var pos timing.Vec
		r.world, pos, r.placed = s.Timer().Position()
		r.doubted = s.Timer().WorldInDoubt()
		yaw, pitch := s.Facing()
		r.spot = course.Spawn{X: pos.X, Y: pos.Y, Z: pos.Z, Facing: true, Yaw: angle(yaw), Pitch: min(max(angle(pitch), -90), 90)}

		earlier, done := a.latest, make(chan struct{})
		a.latest = done
		s.Background(editTimeout, func(ctx context.Context) {
			defer close(done)
			if earlier != nil {
				<-earlier
			}
			r.ctx = ctx
			tellError(s, run(r))
		})
	}}
}

// angle takes out the whole turns that a client adds up, and rounds to a tenth of a degree.
func angle(degrees float32) float64 {
	if within := math.Remainder(float64(degrees), 360); !math.IsNaN(within) {
		return math.Round(within*10) / 10
	}
	return 0
}

// offerCourses completes the courses and drafts, and the words that may follow one.
func offerCourses(then []string) func(*session.Session) []string {
	return func(s *session.Session) (lines []string) {
		all := withDrafts(s.Settings().Catalog)
		for _, c := range all[:min(len(all), maxOffered)] {
			name := c.Typed()
			lines = append(lines, name)
			for _, word := range then {
				lines = append(lines, name+" "+word)
			}
		}
		return lines
	}
}

// withDrafts puts the drafts first, since they are what is being worked on.
func withDrafts(catalog *course.Catalog) []*course.Course {
	return append(catalog.Drafts(), catalog.All()...)
}

// typed gives the whole command.
func (r *request) typed() string {
	return strings.TrimSpace(r.session.Command(append([]string{r.verb}, r.words...)...))
}
