package web

import (
	"fmt"
	"math"
	"strings"

	"tasidecar/timing"
)

// maxPoints bounds a page's size, whatever the length of the run.
const maxPoints = 2000

// point is a place on a run's path.
type point struct {
	TimeMS     int64   `json:"time_ms"`
	X          float64 `json:"x"`
	Y          float64 `json:"y"`
	Z          float64 `json:"z"`
	LagMS      int64   `json:"lag_ms"`
	Teleported bool    `json:"teleported,omitempty"`
}

// thin keeps the first and last points. A point that is kept takes the worst
// lag and any teleport of those left out before it, so that neither is hidden.
func thin(path []timing.Point) []point {
	step := len(path)/(maxPoints-1) + 1
	var points []point
	var next point
	for i, p := range path {
		next.LagMS = max(next.LagMS, p.Lag.Milliseconds())
		next.Teleported = next.Teleported || p.Teleported
		if i%step == 0 || i == len(path)-1 {
			next.TimeMS, next.X, next.Y, next.Z = p.Time.Milliseconds(), p.Pos.X, p.Pos.Y, p.Pos.Z
			points, next = append(points, next), point{}
		}
	}
	return points
}

// Both pictures are drawn in a box of this size; run.html has the same viewBox.
const pictureWidth, pictureHeight = 400, 260

// spot is a place in a picture.
type spot struct{ X, Y float64 }

func spotAt(x, y float64) spot { return spot{math.Round(x*10) / 10, math.Round(y*10) / 10} }

func (s spot) String() string { return fmt.Sprintf("%g %g", s.X, s.Y) }

// pathPicture is a run seen from above, at one scale both ways.
type pathPicture struct {
	Walked, Teleports string // SVG path data
	Start, Finish     spot
	// The scale bar is BarWidth long and stands for BarBlocks.
	BarBlocks, BarWidth float64
}

func drawPath(points []point) pathPicture {
	const margin, barHeight, leastSpan = 20, 20, 10
	west, east, north, south := points[0].X, points[0].X, points[0].Z, points[0].Z
	for _, p := range points {
		west, east, north, south = min(west, p.X), max(east, p.X), min(north, p.Z), max(south, p.Z)
	}
	scale := min((pictureWidth-2*margin)/max(east-west, leastSpan), (pictureHeight-barHeight-2*margin)/max(south-north, leastSpan))
	place := func(p point) spot {
		return spotAt(pictureWidth/2+(p.X-(west+east)/2)*scale, (pictureHeight-barHeight)/2+(p.Z-(north+south)/2)*scale)
	}

	var walked, teleports strings.Builder
	fmt.Fprint(&walked, "M", place(points[0]))
	for i, p := range points[1:] {
		if p.Teleported {
			fmt.Fprint(&teleports, "M", place(points[i]), "L", place(p))
			fmt.Fprint(&walked, "M", place(p))
		} else {
			fmt.Fprint(&walked, "L", place(p))
		}
	}
	blocks := roundUp(40 / scale)
	return pathPicture{
		Walked: walked.String(), Teleports: teleports.String(),
		Start: place(points[0]), Finish: place(points[len(points)-1]),
		BarBlocks: blocks, BarWidth: math.Round(blocks * scale),
	}
}

// lagPicture is lag against the run's time.
type lagPicture struct {
	Line, Area, Grid string // SVG path data
	Lags, Times      []label
}

type label struct {
	At   spot
	Text string
}

func drawLag(points []point) lagPicture {
	const left, right, top, bottom = 62, pictureWidth - 20, 16, pictureHeight - 30
	// Under a few ticks, lag is noise and should look like it.
	worst, seconds := 100.0, 0.05
	for _, p := range points {
		worst, seconds = max(worst, float64(p.LagMS)), max(seconds, float64(p.TimeMS)/1000)
	}
	lagStep := roundUp(worst / 5)
	worst = math.Ceil(worst/lagStep) * lagStep
	place := func(second, lag float64) spot {
		return spotAt(left+(right-left)*max(0, second)/seconds, bottom-(bottom-top)*lag/worst)
	}

	var picture lagPicture
	for lag := 0.0; lag <= worst; lag += lagStep {
		text := fmt.Sprintf("%g ms", lag)
		if worst >= 1000 {
			text = fmt.Sprintf("%g s", lag/1000)
		}
		picture.Lags = append(picture.Lags, label{place(0, lag), text})
		picture.Grid += fmt.Sprint("M", place(0, lag), "L", place(seconds, lag))
	}
	for second, step := 0.0, roundUp(max(1, seconds/5)); second <= seconds; second += step {
		picture.Times = append(picture.Times, label{place(second, 0), fmt.Sprintf("%g s", second)})
	}
	corners := make([]string, len(points))
	for i, p := range points {
		corners[i] = place(float64(p.TimeMS)/1000, float64(p.LagMS)).String()
	}
	picture.Line = "M" + strings.Join(corners, "L")
	picture.Area = fmt.Sprint(picture.Line, "L", place(seconds, 0), "L", place(0, 0), "Z")
	return picture
}

// roundUp gives the next of 1, 2, 5, 10, 20, 50 and so on.
func roundUp(x float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(x)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*decade >= x {
			return factor * decade
		}
	}
	return 10 * decade
}
