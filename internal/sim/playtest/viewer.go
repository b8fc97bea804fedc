package playtest

import (
	"fmt"
	"slices"

	"tasidecar/internal/sim"
	"tasidecar/internal/sim/scenetest"
)

// Viewer is a runner whose screen the test can look at.
type Viewer struct {
	Runner
	*scenetest.Screen
}

func (w *World) JoinViewer(name string) Viewer {
	w.T.Helper()
	screen := new(scenetest.Screen)
	client, err := sim.Dial(w.Ctx, scenetest.Tap(w.T, w.Sidecar.Addr().String(), nil, screen.Take), name, scenetest.Protocol)
	Must(w.T, err)
	w.T.Cleanup(client.Close)
	v := Viewer{Runner{client, w}, screen}
	v.Strides(0.5)
	v.signInIfListed()
	return v
}

// Sees waits for exactly these names, from the highest.
func (v Viewer) Sees(want ...string) scenetest.Seen {
	v.World.T.Helper()
	var seen scenetest.Seen
	defer func() {
		if v.World.T.Failed() {
			v.World.T.Logf("%s has %+v", v.Name, seen)
		}
	}()
	v.World.Eventually(fmt.Sprintf("%s to see %q", v.Name, want), func() bool {
		seen = v.Look()
		return slices.EqualFunc(seen.Entities, want, func(e scenetest.Entity, name string) bool { return e.Name == name })
	})
	return seen
}

// SeesAgain waits for the same names on new entities.
func (v Viewer) SeesAgain(before scenetest.Seen) scenetest.Seen {
	v.World.T.Helper()
	v.World.Eventually("the scene to be sent again", func() bool { return v.Look().Spawns >= before.Spawns+len(before.Entities) })
	var names []string
	for _, e := range before.Entities {
		names = append(names, e.Name)
	}
	return v.Sees(names...)
}

func (v Viewer) SetsOff() { v.Strides(2, 3, 3.5) }
