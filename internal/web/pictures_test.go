package web

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"tasidecar/internal/sim/property"
	"tasidecar/timing"
)

func TestNorthIsUpAndTeleportsAreNotWalked(t *testing.T) {
	got := drawRun([]point{{X: 0, Z: 0}, {X: 20, Z: 0}, {X: 20, Z: -20, Teleported: true}, {X: 10, Z: -20}}, nil, nil, nil)
	want := mapPicture{
		Walked: "M100 220L300 220M300 20L200 20", Teleports: "M300 220L300 20",
		Start: spot{100, 220}, Finish: spot{200, 20}, BarBlocks: 5, BarWidth: 50,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestLagIsDrawnToScale(t *testing.T) {
	got := drawLag([]point{{TimeMS: 0}, {TimeMS: 5000, LagMS: 400}, {TimeMS: 10000, LagMS: 200}}, nil)
	if top, end := got.Lags[len(got.Lags)-1], got.Times[len(got.Times)-1]; got.Line != "M62 230L221 16L380 123" ||
		top != (label{spot{62, 16}, "400 ms"}) || end != (label{spot{380, 230}, "10 s"}) {
		t.Errorf("%+v", got)
	}
}

func TestThinningHidesNoSpikeAndNoTeleport(t *testing.T) {
	for _, length := range []int{maxPoints - 1, maxPoints, 2*maxPoints - 3, 2*maxPoints - 2, 144_001} {
		path := make([]timing.Point, length)
		path[1].Lag, path[length-2].Teleported, path[length-1].Time = time.Second, true, time.Hour
		points := thin(path)
		last := points[len(points)-1]
		if len(points) > maxPoints || points[1].LagMS != 1000 || last.TimeMS != 3_600_000 || !last.Teleported && !points[len(points)-2].Teleported {
			t.Errorf("%d points became %d: %+v ... %+v", length, len(points), points[:2], points[len(points)-2:])
		}
	}
}

func TestEveryPathFitsItsPicture(t *testing.T) {
	pair := regexp.MustCompile(`[ML]([^ ]+) ([^MLZ]+)`)
	property.Check(t, func(t *rapid.T) {
		coordinate := rapid.Float64Range(-3e7, 3e7)
		points := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) point {
			return point{
				X: coordinate.Draw(t, "x"), Z: coordinate.Draw(t, "z"), Teleported: rapid.Bool().Draw(t, "teleported"),
				TimeMS: rapid.Int64Range(0, 1e8).Draw(t, "time"), LagMS: rapid.Int64Range(0, 1e8).Draw(t, "lag"),
			}
		}), 1, 10).Draw(t, "points")
		path, lag := drawRun(points, points[len(points)/2:], nil, nil), drawLag(points, nil)
		for _, match := range pair.FindAllStringSubmatch(fmt.Sprint(path.Walked, path.Teleports, path.Other, lag.Area, lag.Grid), -1) {
			x, xErr := strconv.ParseFloat(match[1], 64)
			y, yErr := strconv.ParseFloat(match[2], 64)
			if inside := x >= 0 && x <= pictureWidth && y >= 0 && y <= pictureHeight; !inside || xErr != nil || yErr != nil {
				t.Fatalf("%q is outside the picture", match[0])
			}
		}
		if len(lag.Lags) > 6 || len(lag.Times) > 6 || path.BarWidth > 110 {
			t.Fatalf("%d and %d labels, and a bar of %g", len(lag.Lags), len(lag.Times), path.BarWidth)
		}
	})
}
