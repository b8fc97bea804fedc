package timing_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tasidecar/timing"
)

// TestScripts plays the cases in testdata/scripts, whose README describes them.
func TestScripts(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob("testdata/scripts/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split("\n"+string(text), "\n== ")[1:] {
			lines := strings.Split(block, "\n")
			title, only, _ := strings.Cut(lines[0], " @ ")
			for name, cadence := range cadences {
				if only == "" || slices.Contains(strings.Fields(only), name) {
					t.Run(filepath.Base(file)+"/"+title+"/"+name, func(t *testing.T) {
						(&script{t: t, client: newClient(cadence)}).play(lines[1:])
					})
				}
			}
		}
	}
}

type script struct {
	*client
	t       *testing.T
	courses []timing.Course
}

func (s *script) play(lines []string) {
	var command string
	for _, line := range lines {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		switch {
		case len(words) == 0:
		case words[0] == ">":
			if len(s.outcomes) == 0 {
				s.t.Fatalf("after %q: got nothing, want %s", command, line)
			}
			if got := s.describe(s.outcomes[0]); !strings.HasPrefix(got+" ", strings.Join(words[1:], " ")+" ") {
				s.t.Fatalf("after %q: got %q, want %s", command, got, line)
			}
			s.outcomes = s.outcomes[1:]
		default:
			s.expectNothing(command)
			command = line
			s.do(words[0], words[1:])
		}
	}
	s.expectNothing(command)
	s.made += 20 * time.Second
	s.passTime()
	s.expectNothing("the end")
}

// goBack checks where a run leads back to, and goes there as the sidecar would.
func (s *script) goBack(course string, to timing.Vec) {
	runs := s.player.AppendRuns(nil, s.time())
	i := slices.IndexFunc(runs, func(run timing.Progress) bool { return run.Course == course && run.Current })
	if i < 0 || runs[i].Back.Pos != to || !s.player.View().Reached(course, to) {
		s.t.Fatalf("the runs are %+v, want %s to lead back to %v", runs, course, to)
	}
	s.send(timing.Input{Kind: timing.OwnTeleport, Course: course, Pos: to})
	s.teleport(to)
}

// goTo goes at most a step along each axis on each tick.
func (s *script) goTo(to timing.Vec, step float64) {
	toward := func(from, to float64) float64 { return from + max(-step, min(step, to-from)) }
	for pos := s.state.Pos; pos != to; s.tick(pos) {
		pos = timing.Vec{X: toward(pos.X, to.X), Y: toward(pos.Y, to.Y), Z: toward(pos.Z, to.Z)}
	}
}

func (s *script) expectNothing(after string) {
	if len(s.outcomes) > 0 {
		s.t.Fatalf("after %q: got %q, want nothing more", after, s.describe(s.outcomes[0]))
	}
}

func (s *script) describe(o timing.Outcome) string {
	text := fmt.Sprint(o.Kind, " ", o.Course)
	switch o.Kind {
	case timing.Split:
		return fmt.Sprint(text, " ", o.Checkpoint, " ", int(o.Time/timing.Tick))
	case timing.Finished:
		checkReplay(s.t, o.Result)
		return fmt.Sprint(text, " ", o.Result.Ticks, " ", o.Result.Method, " ", o.Result.Splits, " falls ", o.Result.Falls)
	case timing.Fell:
		return fmt.Sprint(text, " from ", o.LastStood.X)
	case timing.Missed:
		return fmt.Sprint(text, " ", o.Checkpoint)
	case timing.Voided, timing.Reset:
		return fmt.Sprint(text, " ", o.Reason, " at ", o.Place.X)
	}
	return text
}

var (
	activities = map[string]timing.Activity{
		"flight": timing.Flight, "gliding": timing.Gliding, "riding": timing.Riding, "effects": timing.Effects, "walking": timing.Walking,
	}
	mounts      = map[string]timing.Mount{"boat": timing.MountBoat, "minecart": timing.MountMinecart, "horse": timing.MountHorse}
	modes       = map[string]timing.Mode{"survival": timing.Survival, "creative": timing.Creative, "adventure": timing.Adventure, "spectator": timing.Spectator}
	plainEvents = map[string]timing.InputKind{
		"leave": timing.Left, "push": timing.Pushed, "respawn": timing.Respawned,
		"translated": timing.Translated, "wake": timing.Wake, "cancel": timing.Cancel, "allow-teleport": timing.AllowTeleport, "fault": timing.Fault,
	}
)

func (s *script) do(verb string, args []string) {
	if kind, ok := plainEvents[verb]; ok {
		s.send(timing.Input{Kind: kind})
		return
	}
	switch verb {
	case "course":
		s.course(args)
	case "join":
		s.join(strings.Join(args, ""))
	case "ready":
		s.join("")
		s.teleport(at(0.5))
		s.stand(45)
	case "tp":
		s.teleport(s.place(args))
	case "send-tp":
		if len(args) == 0 {
			s.send(timing.Input{Kind: timing.Teleported})
		} else {
			s.send(timing.Input{Kind: timing.Teleported, Pos: s.place(args)})
		}
	case "own-tp", "own-tp-world":
		s.send(timing.Input{Kind: timing.OwnTeleport, Course: args[0], Pos: s.place(args[1:]), On: verb == "own-tp-world"})
	case "back":
		s.goBack(args[0], s.place(args[1:]))
	case "give-up":
		s.send(timing.Input{Kind: timing.GiveUp, Course: args[0]})
	case "pause", "unpause":
		s.send(timing.Input{Kind: timing.Paused, On: verb == "pause"})
	case "air", "ground":
		s.state.Ground = verb == "ground"
	case "backlog":
		s.backlog = true
	case "caught-up":
		s.backlog = false
		s.send(timing.Input{Kind: timing.CaughtUp})
	case "answer":
		s.answer(s.place(args))
	case "step":
		s.tick(s.place(args))
	case "go":
		s.goTo(s.place(args[:3]), s.number(append(args, "0.25")[3]))
	case "goes-on", "does-not-go-on":
		if got := s.player.View().Reached(args[0], s.place(args[1:])); got != (verb == "goes-on") {
			s.t.Fatalf("Reached(%s) = %v", args, got)
		}
	case "walk":
		s.walk(s.number(args[0]), s.number(append(args, "0.25")[1]))
	case "stand":
		s.stand(int(s.number(args[0])))
	case "carried":
		for range int(s.number(args[0])) {
			s.made += s.period
			s.send(timing.Input{Kind: timing.Idle})
			s.send(timing.Input{Kind: timing.TickEnd})
		}
	case "rolls":
		for range int(s.number(args[0])) {
			s.do("carried", []string{"1"})
			s.send(timing.Input{Kind: timing.Carried, Pos: timing.Vec{X: s.number(args[1]), Z: s.number(args[2])}})
		}
	case "vehicle-at":
		s.send(timing.Input{Kind: timing.Carried, On: true, Pos: s.place(args)})
	case "wait":
		s.made += s.duration(args[0])
		s.passTime()
	case "stall":
		s.stalled = s.made + s.duration(args[0])
	case "delay":
		s.delay = s.duration(args[0])
	case "period":
		s.period = s.duration(args[0])
	case "no-tick-ends":
		s.noTickEnds = true
	case "no-probes":
		s.noProbes = true
	case "probes":
		if got := s.player.ProbeInterval(s.time()); (got > 0) != (args[0] == "wanted") {
			s.t.Fatalf("ProbeInterval() = %v, want probes %s", got, args[0])
		}
	case "on", "off":
		s.riding = args[0] == "riding" && verb == "on" || args[0] != "riding" && s.riding
		s.send(timing.Input{Kind: timing.ActivityChanged, Activity: activities[args[0]], On: verb == "on", Mount: mounts[args[len(args)-1]]})
	case "respawn-unsure":
		s.send(timing.Input{Kind: timing.Respawned, Unsure: true})
	case "mode":
		s.send(timing.Input{Kind: timing.GameMode, Mode: modes[args[0]]})
	case "world":
		s.send(timing.Input{Kind: timing.WorldChanged, World: args[0]})
	case "name-world":
		s.send(timing.Input{Kind: timing.WorldNamed, World: args[0]})
	case "rate":
		s.send(timing.Input{Kind: timing.TickRate, Rate: s.number(args[0])})
	case "restart":
		saved := s.player.Save(s.time())
		s.made, s.now = s.made+s.duration(args[0]), s.now+s.duration(args[0])
		s.player = timing.NewPlayer(timing.NewCourses(s.courses))
		outcomes, err := s.player.Restore(s.time(), saved)
		if err != nil {
			s.t.Fatal(err)
		}
		s.outcomes = append(s.outcomes, outcomes...)
	default:
		s.t.Fatalf("unknown command %q", verb)
	}
}

// course adds or replaces a course, which is like dash unless the settings say otherwise.
func (s *script) course(args []string) {
	c := dash()
	c.ID = args[0]
	for _, setting := range args[1:] {
		key, value, _ := strings.Cut(setting, "=")
		switch key {
		case "start":
			c.Start = s.zone(value)
		case "finish":
			c.Finish = s.zone(value)
		case "checkpoint":
			c.Checkpoints = append(c.Checkpoints, s.zone(value))
		case "teleport-to":
			c.TeleportTo = s.zone(value)
		case "any-order":
			c.AnyOrder = true
		case "estimate":
			c.Strictness = timing.StrictNever
		case "strict":
			c.Strictness = timing.StrictAlways
		case "pad":
			c.StartOn = timing.StartOnEnter
		case "teleports":
			c.Teleports = map[string]timing.Teleports{"allow": timing.TeleportsAllow, "void": timing.TeleportsVoid}[value]
		case "forbid":
			c.Forbid = activities[value]
		case "mounts":
			c.Mounts = mounts[value]
		case "reenter":
			c.Reenter = map[string]timing.Reenter{"keep": timing.ReenterKeep}[value]
		case "fall-below":
			below := s.number(value)
			c.FallBelow = &below
		case "fall-distance":
			c.FallDistance = s.number(value)
		case "fall-zone":
			c.FallZones = s.zone(value)
		case "world":
			c.World = value
		case "revision":
			c.Revision = value
		default:
			s.t.Fatalf("unknown setting %q", key)
		}
	}
	s.courses = append(slices.DeleteFunc(s.courses, func(old timing.Course) bool { return old.ID == c.ID }), c)
	s.outcomes = append(s.outcomes, s.player.SetCourses(s.time(), timing.NewCourses(s.courses))...)
}

// zone reads boxes that are joined by "+". Each is FROM..TO, where both are X or both are X,Y,Z.
func (s *script) zone(text string) (zone timing.Zone) {
	for box := range strings.SplitSeq(text, "+") {
		from, to, _ := strings.Cut(box, "..")
		if !strings.Contains(box, ",") {
			zone = append(zone, strip(int(s.number(from)), int(s.number(to)))...)
			continue
		}
		a, b := s.place(strings.Split(from, ",")), s.place(strings.Split(to, ","))
		zone = append(zone, timing.Box{From: [3]int{int(a.X), int(a.Y), int(a.Z)}, To: [3]int{int(b.X), int(b.Y), int(b.Z)}})
	}
	return zone
}

func (s *script) place(args []string) timing.Vec {
	if len(args) == 1 {
		return at(s.number(args[0]))
	}
	return timing.Vec{X: s.number(args[0]), Y: s.number(args[1]), Z: s.number(args[2])}
}

func (s *script) number(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.t.Fatal(err)
	}
	return n
}

func (s *script) duration(text string) time.Duration {
	d, err := time.ParseDuration(text)
	if err != nil {
		s.t.Fatal(err)
	}
	return d
}
