package web

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"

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
	// NoSuchRival is set if the run to compare with is not one of this course.
	NoSuchRival bool `json:"-"`
}

type measured struct {
	Ticks     int      `json:"ticks"`
	Counted   int      `json:"counted"`
	WallClock millis   `json:"wall_clock_ms"`
	PingMS    int64    `json:"ping_ms,omitempty"`
	Version   string   `json:"version,omitempty"`
	Splits    []millis `json:"splits_ms"`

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

// replay gives nil for a run whose trace is gone or cannot be read.
func replay(r records.Run) *timing.Report {
	if len(r.Trace) == 0 {
		return nil
	}
	report, err := timing.Replay(r.Trace)
	if err != nil {
		slog.Debug("a run's trace cannot be read, so its page has no pictures", "run", r.ID, "error", err)
		return nil
	}
	return report
}

func (s source) publicRun(ctx context.Context, number string) (records.Run, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(typed(number), "#"), 10, 64)
	if err != nil {
		return records.Run{}, records.ErrNotFound
	}
	stored, err := s.store.Run(ctx, id)
	if err == nil && (stored.Hidden || stored.Struck || stored.Cleared) {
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
	if report := replay(stored); report != nil {
		view.Lag = thin(report.Path)
		for _, one := range report.Stalls[:min(len(report.Stalls), maxPoints)] {
			view.Stalls = append(view.Stalls, stall{millisOf(one.Time), millisOf(one.Length), one.Cause.String()})
		}
		if !view.Secret {
			view.Path, view.FellAt = view.Lag, thin(report.FellAt)
		}
	}

	board := records.CourseBoard(stored.Course, records.InSeason(stored.Season))
	own, err := s.store.Row(ctx, board, stored.Player)
	if err != nil {
		return nil, err
	}
	if own != nil && own.Best.ID == stored.ID {
		view.Rank, view.First = own.Rank, own.First
	} else if own != nil && stored.Ranks {
		view.BestRank = own.Rank
	}
	return view, s.addComparison(r, &view, stored, board)
}

// addComparison takes the run in ?vs=, or else the record, or for the record the next best.
func (s source) addComparison(r *http.Request, view *runDetail, own records.Run, board records.Board) error {
	number := r.URL.Query().Get("vs")
	if number == "" {
		best, found, err := s.leader(r.Context(), board, own.ID)
		if err != nil || !found || !own.Ranks {
			return err
		}
		number = strconv.FormatInt(best.ID, 10)
	}
	rival, err := s.publicRun(r.Context(), number)
	if errors.Is(err, records.ErrNotFound) || err == nil && rival.Course != own.Course {
		view.NoSuchRival = true
		return nil
	} else if err != nil {
		return err
	}
	view.Comparison = &comparison{With: runOf(rival, 0)}
	if report := replay(rival); report != nil && !view.Secret {
		view.Comparison.Path = thin(report.Path)
	}
	view.Comparison.divide(own, rival, view.Path)
	return nil
}
