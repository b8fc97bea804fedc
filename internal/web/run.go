package web

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"tasidecar/internal/minecraft/protocol"
	"tasidecar/internal/records"
	"tasidecar/timing"
)

type runDetail struct {
	run
	Measured   *measured   `json:"measured,omitempty"` // nil for an imported run
	Path       []point     `json:"path,omitempty"`
	Stalls     []stall     `json:"stalls,omitempty"`
	Comparison *comparison `json:"comparison,omitempty"`
	// BestRank is the rank of the player's best, if this run is a slower one.
	BestRank int `json:"best_rank,omitempty"`

	// Lag is the path again, for the chart, which a secret route does not hide.
	Lag    []point `json:"-"`
	FellAt []point `json:"-"`
	Secret bool    `json:"-"`
	Event  *event  `json:"-"` // the one that it is ranked and compared in
	// NoSuchRival is set if the run to compare with is not one of this course, or the player has none.
	NoSuchRival bool `json:"-"`
}

type measured struct {
	Ticks     int      `json:"ticks"`
	Counted   int      `json:"counted"`
	WallClock millis   `json:"wall_clock_ms"`
	PingMS    int64    `json:"ping_ms,omitempty"`
	Version   string   `json:"version,omitempty"`
	Splits    []millis `json:"splits_ms"`

	// What the time has beyond the counted ticks, as explain gives it. It is known while the trace is kept.
	Estimated millis `json:"estimated_ms,omitempty"`
	Clocked   millis `json:"clocked_ms,omitempty"`

	// Behind a translator, Version is the one that it spoke to us.
	Translator    string `json:"translator,omitempty"`
	ClientVersion string `json:"client_version,omitempty"`
}

type stall struct {
	Time   millis `json:"time_ms"`
	Length millis `json:"length_ms"`
	Cause  string `json:"cause"`
}

func measuredOf(r records.Run) *measured {
	if r.Imported {
		return nil
	}
	m := &measured{
		Ticks: r.Ticks, Counted: r.Counted, WallClock: millisOf(r.WallClock), PingMS: r.Ping.Milliseconds(), Splits: []millis{},
		Version: versionName(r.Protocol), Translator: r.Translator,
	}
	if r.Translator != "" {
		m.ClientVersion = versionName(r.ClientProtocol)
	}
	for _, split := range r.Splits {
		m.Splits = append(m.Splits, millisOf(split))
	}
	return m
}

func versionName(number int32) string {
	version, known := protocol.Lookup(number)
	if !known {
		return ""
	} else if version.First != version.Name {
		return version.First + "–" + version.Name
	}
	return version.Name
}

// SplitsAsReached numbers the checkpoints as the game does, also where they may be taken in any order.
func (m measured) SplitsAsReached() []millis { return slices.Sorted(slices.Values(m.Splits)) }

func (s source) publicRun(ctx context.Context, number string) (records.Run, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(typed(number), "#"), 10, 64)
	if err != nil {
		return records.Run{}, records.ErrNotFound
	}
	stored, err := s.store.Run(ctx, id)
	public := !stored.Hidden && !stored.Struck
	if err == nil && public && stored.Cleared {
		public, err = s.store.IsStanding(ctx, stored)
	}
	if err == nil && !public {
		return records.Run{}, records.ErrNotFound
	}
	return stored, err
}

func (s source) run(r *http.Request) (any, error) {
	ctx := r.Context()
	stored, err := s.publicRun(ctx, r.PathValue("id"))
	if err != nil {
		return nil, err
	}
	c, err := s.store.Course(ctx, stored.Course)
	if err != nil {
		return nil, err
	}
	view := runDetail{run: runOf(stored, 0), Measured: measuredOf(stored), Secret: s.isSecret(c.Course)}
	view.Course = courseOf(c.Course)
	report := stored.Replay()
	if report != nil && view.Measured != nil {
		view.Measured.Estimated, view.Measured.Clocked = ticksToMillis(report.Estimated), ticksToMillis(report.Clocked)
		view.Lag = thin(report.Path)
		for _, one := range report.Stalls[:min(len(report.Stalls), maxPoints)] {
			view.Stalls = append(view.Stalls, stall{millisOf(one.Time), millisOf(one.Length), one.Cause.String()})
		}
		if !view.Secret {
			view.Path, view.FellAt = view.Lag, thin(report.FellAt)
		}
	}

	board := records.CourseBoard(stored.Course, records.InSeason(stored.Season))
	if id := r.URL.Query().Get("event"); id != "" {
		if view.Event, err = s.findEvent(ctx, id); err != nil {
			return nil, err
		}
		board.Period = records.InEvent(id)
	}
	own, err := s.store.Row(ctx, board, stored.Player)
	if err != nil {
		return nil, err
	}
	if own != nil && own.Best.ID == stored.ID {
		view.Rank, view.First, view.IsRecord = own.Rank, own.First, own.Rank == 1
	} else if own != nil && stored.Ranks {
		view.BestRank = own.Rank
	}
	err = s.addComparison(r, &view, stored, report, board)
	return view, err
}

func ticksToMillis(ticks int) millis { return millisOf(time.Duration(ticks) * timing.Tick) }
