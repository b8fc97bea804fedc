package web

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// mapPicture is a run seen from above, at one scale both ways.
type mapPicture struct {
	Walked, Teleports, Other string // SVG path data
	Start, Finish            spot
	Falls                    []circle
	Cuts                     []spot // where each section ends
	// The scale bar is BarWidth long and stands for BarBlocks.
	BarBlocks, BarWidth float64
	// Shortened is set if empty land was cut out.
	Shortened bool
}

type circle struct {
	spot
	Radius float64
}

// drawRun draws a run with its falls and the ends of its sections, over the path of another, which may be nil.
func drawRun(path, other, fellAt, cuts []point) mapPicture {
	picture, place := drawMap(path, other, fellAt)
	for _, p := range cuts {
		picture.Cuts = append(picture.Cuts, place(p))
	}
	for _, p := range fellAt {
		picture.Falls = append(picture.Falls, circle{place(p), 5})
	}
	return picture
}

// drawFalls draws where runners fall, the worst first, over the record's path, which may be nil.
func drawFalls(spots []fallSpot, path []point) mapPicture {
	var places []point
	for _, s := range spots {
		places = append(places, point{X: float64(s.X) + 0.5, Z: float64(s.Z) + 0.5})
	}
	picture, place := drawMap(path, nil, places)
	for i, s := range spots {
		picture.Falls = append(picture.Falls, circle{place(places[i]), math.Round(3 + 11*math.Sqrt(float64(s.Falls)/float64(spots[0].Falls)))})
	}
	return picture
}

func drawMap(path, other, places []point) (picture mapPicture, place func(point) spot) {
	const margin, barHeight, leastSpan = 20, 20, 10
	across, down := newAxis(func(p point) float64 { return p.X }, path, other, places), newAxis(func(p point) float64 { return p.Z }, path, other, places)
	widestGap := max(across.used()+down.used(), leastSpan)
	if !slices.ContainsFunc(slices.Concat(path, other), func(p point) bool { return p.Teleported }) {
		widestGap = math.Inf(1) // Between falls with no path lies the course.
	}
	picture.Shortened = across.shortenGaps(widestGap)+down.shortenGaps(widestGap) > 0
	scale := min((pictureWidth-2*margin)/max(across.length(), leastSpan), (pictureHeight-barHeight-2*margin)/max(down.length(), leastSpan))
	place = func(p point) spot {
		return spotAt(pictureWidth/2+(across.at(p.X)-across.length()/2)*scale, (pictureHeight-barHeight)/2+(down.at(p.Z)-down.length()/2)*scale)
	}
	picture.Walked, picture.Teleports = trace(path, place)
	picture.Other, _ = trace(other, place)
	if len(path) > 0 {
		picture.Start, picture.Finish = place(path[0]), place(path[len(path)-1])
	}
	picture.BarBlocks = roundUp(40 / scale)
	picture.BarWidth = math.Round(picture.BarBlocks * scale)
	return picture, place
}

func trace(path []point, place func(point) spot) (string, string) {
	var walked, teleports strings.Builder
	for i, p := range path {
		if i > 0 && p.Teleported {
			fmt.Fprint(&teleports, "M", place(path[i-1]), "L", place(p))
		}
		if i == 0 || p.Teleported {
			fmt.Fprint(&walked, "M", place(p))
		} else {
			fmt.Fprint(&walked, "L", place(p))
		}
	}
	return walked.String(), teleports.String()
}

// axis is the stretches of one coordinate that are walked, in order. The gaps
// between them are only teleported over, and a far one would shrink the rest to a dot.
type axis []stretch

type stretch struct {
	from, to float64
	drawnAt  float64 // where from is, in blocks from the picture's edge
}

func newAxis(coordinate func(point) float64, path, other, places []point) (merged axis) {
	var all axis
	for _, points := range [][]point{path, other} {
		for i, p := range points {
			from := coordinate(p)
			if i > 0 && !p.Teleported {
				from = coordinate(points[i-1])
			}
			all = append(all, stretch{from: min(from, coordinate(p)), to: max(from, coordinate(p))})
		}
	}
	for _, p := range places {
		all = append(all, stretch{from: coordinate(p), to: coordinate(p)})
	}
	slices.SortFunc(all, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	for _, s := range all {
		if last := len(merged) - 1; last >= 0 && s.from <= merged[last].to {
			merged[last].to = max(merged[last].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (a axis) used() (blocks float64) {
	for _, s := range a {
		blocks += s.to - s.from
	}
	return blocks
}

// shortenGaps lays the stretches out, and returns how many gaps were wider than widest.
func (a axis) shortenGaps(widest float64) (shortened int) {
	for i := 1; i < len(a); i++ {
		gap := a[i].from - a[i-1].to
		if gap > widest {
			gap, shortened = widest/8, shortened+1
		}
		a[i].drawnAt = a[i-1].drawnAt + a[i-1].to - a[i-1].from + gap
	}
	return shortened
}

func (a axis) at(value float64) float64 {
	i, _ := slices.BinarySearchFunc(a, value, func(s stretch, value float64) int { return cmp.Compare(s.to, value) })
	return a[i].drawnAt + value - a[i].from
}

func (a axis) length() float64 { return a.at(a[len(a)-1].to) }
