package web

import (
	"math"
	"slices"

	"tasidecar/internal/records"
)

// parts is how many sections a course without checkpoints is cut into.
const parts = 4

// comparison is a run beside another on the same course.
type comparison struct {
	With run `json:"with"`
	// By says where the sections end: at "checkpoints", or by "distance". It is empty if there is only the whole.
	By       string    `json:"by,omitempty"`
	Sections []section `json:"sections"`
	Path     []point   `json:"path,omitempty"`
}

// section has the time that each run took over it.
type section struct {
	Time  millis `json:"time_ms"`
	Other millis `json:"other_ms"`
}

func (c *comparison) divide(own, other records.Run, ownPath []point) {
	var ownEnds, otherEnds []millis
	switch {
	case len(own.Splits) > 0 && len(own.Splits) == len(other.Splits):
		c.By = "checkpoints"
		for i := range own.Splits {
			ownEnds, otherEnds = append(ownEnds, millisOf(own.Splits[i])), append(otherEnds, millisOf(other.Splits[i]))
		}
		slices.Sort(ownEnds) // as they were reached
		slices.Sort(otherEnds)
	case len(ownPath) > parts && len(c.Path) > parts:
		c.By = "distance"
		ownEnds, otherEnds = passingTimes(ownPath, c.Path)
	}
	ownEnds, otherEnds = append(ownEnds, millisOf(own.Time)), append(otherEnds, millisOf(other.Time))
	var before section
	for i := range ownEnds {
		c.Sections = append(c.Sections, section{ownEnds[i] - before.Time, otherEnds[i] - before.Other})
		before = section{ownEnds[i], otherEnds[i]}
	}
}

func distance(a, b point) float64 { return math.Hypot(math.Hypot(a.X-b.X, a.Z-b.Z), a.Y-b.Y) }

// passingTimes cuts a path into equal lengths, and finds when the other path came nearest to each cut.
func passingTimes(own, other []point) (ownTimes, otherTimes []millis) {
	covered := make([]float64, len(own))
	for i := 1; i < len(own); i++ {
		if covered[i] = covered[i-1]; !own[i].Teleported {
			covered[i] += distance(own[i-1], own[i])
		}
	}
	for part := 1; part < parts; part++ {
		i, _ := slices.BinarySearch(covered, covered[len(own)-1]*float64(part)/parts)
		nearest := 0
		for j := range other {
			if distance(other[j], own[i]) < distance(other[nearest], own[i]) {
				nearest = j
			}
		}
		other = other[nearest:]
		ownTimes, otherTimes = append(ownTimes, millis(own[i].TimeMS)), append(otherTimes, millis(other[0].TimeMS))
	}
	return ownTimes, otherTimes
}

// Whole is the two runs' times, for a run that has a Comparison.
func (r runDetail) Whole() section { return section{r.Time, r.Comparison.With.Time} }

// OtherPath is nil if there is no other run, or its path is not kept.
func (r runDetail) OtherPath() []point {
	if r.Comparison == nil {
		return nil
	}
	return r.Comparison.Path
}
