package course_test

import (
	"os"
	"path/filepath"
	"testing"

	. "tasidecar/internal/course"
	wt "tasidecar/internal/sim/worldtest"
)

const heldCourse = dash + `checkpoints = [{ from = [10, 64, 0], to = [11, 66, 1], spawn = [10, 64, 0] }, { from = [20, 64, 0], to = [21, 66, 1] }]
spawn = [1, 64, 0]
`

func TestEveryPartOfALayoutIsHeldAndNothingElse(t *testing.T) {
	for _, change := range []string{
		`world = "nether"`, `start_on = "enter"`, `checkpoint_order = "any"`, `teleports = "void"`, `teleport_to = { from = [5, 5, 5], to = [6, 6, 6] }`,
		`forbid = []`, "forbid = []\nmounts = [\"boat\"]", `reenter = "keep"`, `rank_old_times = true`,
	} {
		// Each is tried in both directions, by a library that goes on and by one that starts again.
		for _, configs := range [][2]string{{heldCourse, heldCourse + change}, {heldCourse + change, heldCourse}} {
			s := newSite(t)
			library := s.open(configs[0])
			before := library.Catalog().ByID("dash")
			s.check(library.Accept(library.Catalog(), nil, nil))
			next := configs[1] + "\npractice = true\n[commands]\non_finish = \"say hello\"\n"
			s.check(library.SetConfig(s.config(next)))
			for _, l := range []*Library{library, s.open(next)} {
				c := l.Catalog().ByID("dash")
				if c.Wanted().RankOldTimes {
					s.equal(c.Waits(), false)
					continue
				}
				s.equal([]any{c.Waits(), c.Practice, c.Course, c.RankOldTimes, c.CheckpointSpawn(0)}, []any{true, true, before.Course, before.RankOldTimes, before.CheckpointSpawn(0)})
				s.equal(c.Commands.OnFinish, []string{"say hello"})
				s.equal(c.Spawn == nil, c.World != c.Wanted().World)
			}
			s.check(library.Accept(library.Catalog(), func(string) bool { return true }, nil))
			s.equal(s.open(next).Catalog().ByID("dash").Course, newSite(t).open(next).Catalog().ByID("dash").Course)
		}
	}
}

func TestLayoutsOfFormat1StillHold(t *testing.T) {
	s := newSite(t)
	saved, err := os.ReadFile("testdata/layouts-1.json")
	s.check(err)
	wt.WriteFile(filepath.Join(s.dir, "data", LayoutsFile), saved)
	held, want := s.open(dash).Catalog().ByID("dash"), newSite(t).open(heldCourse+`teleports = "void"`).Catalog().ByID("dash")
	s.equal([]any{held.Course, held.CheckpointSpawn(0)}, []any{want.Course, want.CheckpointSpawn(0)})
}
