package timing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tasidecar/timing"
)

func TestAFinishInAWorldThatIsInDoubt(t *testing.T) {
	t.Parallel()
	steps := map[string]func(*client){
		"login":  func(c *client) { c.send(timing.Input{Kind: timing.WorldAsked, On: true}) },
		"right":  func(c *client) { c.send(timing.Input{Kind: timing.WorldAnswered, World: "parkour"}) },
		"wrong":  func(c *client) { c.send(timing.Input{Kind: timing.WorldAnswered, World: "flat"}) },
		"script": func(c *client) { c.send(timing.Input{Kind: timing.WorldNamed, World: "parkour"}) },
		"silent": func(c *client) { c.send(timing.Input{Kind: timing.WorldUnanswered}) },
		"half":   func(c *client) { c.walk(10.5, 0.25) },
		"cross":  func(c *client) { c.walk(20.5, 0.25) },
		"rest":   func(c *client) { c.stand(20) },
		"wait":   func(c *client) { c.stand(int(timing.WorldWait / timing.Tick)) },
		"leave":  func(c *client) { c.send(timing.Input{Kind: timing.Left}) },
		"rejoin": func(c *client) { c.join(""); c.teleport(c.state.Pos) },
		"move": func(c *client) {
			c.send(timing.Input{Kind: timing.Respawned, Unsure: true})
			c.send(timing.Input{Kind: timing.WorldAsked})
			c.teleport(c.state.Pos)
		},
	}
	for story, want := range map[string]string{
		"login cross rest":                      "started",
		"login cross rest right":                "started finished",
		"login cross rest script":               "started finished",
		"login cross rest wrong":                "started world_change",
		"login cross wrong rest":                "started world_change",
		"login half wrong cross rest":           "started world_change",
		"login wrong cross rest":                "",
		"login cross rest silent":               "started finished",
		"login silent cross rest":               "started finished",
		"login silent half wrong cross rest":    "started world_change",
		"login cross wait":                      "started finished",
		"login cross rest leave":                "started finished",
		"login cross rest move":                 "started finished",
		"move silent cross rest":                "started",
		"move silent cross rest right":          "started finished",
		"move cross wait":                       "started world_unknown",
		"move cross rest leave":                 "started world_unknown",
		"move half rejoin right cross rest":     "started world_unknown",
		"move half move right cross rest":       "started world_unknown",
		"right half move right cross rest":      "started finished",
		"right half move move right cross rest": "started finished",
		"right half move cross rest wrong":      "started world_change",
		"right cross move wrong":                "started finished",
	} {
		course := dash()
		course.World = "parkour"
		c := ready(timing.EveryTick, course)
		c.player.InWorld = func(course *timing.Course, world string, sure bool) bool { return !sure || course.World == world }
		var crossed time.Time
		for word := range strings.FieldsSeq(story) {
			if steps[word](c); word == "cross" {
				crossed = c.time().Add(-3 * timing.Tick) // the finish is touched at 19.75
			}
		}
		var got []string
		for _, o := range c.outcomes {
			if o.Kind == timing.Voided {
				got = append(got, o.Reason.String())
			} else {
				got = append(got, fmt.Sprint(o.Kind))
			}
			if o.Kind == timing.Finished && !o.At.Equal(crossed) {
				t.Errorf("%s: dated %v, crossed at %v", story, o.At, crossed)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", story, got, want)
		}
		if undecided := c.player.View().Undecided(); undecided.Equal(crossed) != (want == "started") {
			t.Errorf("%s: undecided since %v", story, undecided)
		}
	}
}
