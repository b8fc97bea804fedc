package web

import (
	"fmt"
	"math"
	"strings"
	"time"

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

// All pictures are drawn in a box of this size; the templates have the same viewBox.
const pictureWidth, pictureHeight = 400, 260

// spot is a place in a picture.
type spot struct{ X, Y float64 }

func spotAt(x, y float64) spot { return spot{math.Round(x*10) / 10, math.Round(y*10) / 10} }

func (s spot) String() string { return fmt.Sprintf("%g %g", s.X, s.Y) }

// The edges of a chart's plot.
const left, right, top, bottom = 62, pictureWidth - 20, 16, pictureHeight - 30

// lagPicture is lag against the run's time.
type lagPicture struct {
	Line, Area, Grid string // SVG path data
	Lags, Times      []label
	Stalls           []band
}

// band marks a stall that did not pass. Its label is a key of the catalog.
type band struct {
	X, Width float64
	Label    string
}

type label struct {
	At   spot
	Text string
}

func drawLag(points []point, stalls []stall) lagPicture {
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
	for _, s := range stalls {
		if s.Cause != timing.StallPassing.String() {
			from := min(place(float64(s.Time)/1000, 0).X, right-2)
			to := min(place(float64(s.Time+s.Length)/1000, 0).X, right)
			picture.Stalls = append(picture.Stalls, band{from, math.Round(max(2, to-from)), "stall_" + s.Cause})
		}
	}
	corners := make([]string, len(points))
	for i, p := range points {
		corners[i] = place(float64(p.TimeMS)/1000, float64(p.LagMS)).String()
	}
	picture.Line = "M" + strings.Join(corners, "L")
	picture.Area = fmt.Sprint(picture.Line, "L", place(seconds, 0), "L", place(0, 0), "Z")
	return picture
}

// recordsPicture is a course's record against the date, a step for each run that lowered it.
type recordsPicture struct {
	Line, Grid   string // SVG path data
	Steps        []spot
	Times, Dates []label
}

func drawRecords(records []run) (picture recordsPicture) {
	first, last := records[0], records[len(records)-1]
	place := func(at time.Time, ms millis) spot {
		along := float64(at.UnixMilli()-first.At.UnixMilli()) / float64(max(1, last.At.UnixMilli()-first.At.UnixMilli()))
		return spotAt(left+22+(right-left-22)*along, bottom-(bottom-top)*float64(ms-last.Time)/float64(max(1, first.Time-last.Time)))
	}
	for i, r := range records {
		if i == 0 {
			picture.Line = fmt.Sprint("M", place(r.At, r.Time))
		} else {
			picture.Line += fmt.Sprint("L", place(r.At, records[i-1].Time), "L", place(r.At, r.Time))
		}
		picture.Steps = append(picture.Steps, place(r.At, r.Time))
	}
	for _, r := range []run{first, last} {
		picture.Grid += fmt.Sprint("M", place(first.At, r.Time), "L", place(last.At, r.Time))
		picture.Times = append(picture.Times, label{place(first.At, r.Time), r.Time.String()})
		picture.Dates = append(picture.Dates, label{place(r.At, last.Time), r.At.Local().Format(time.DateOnly)})
	}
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
