package session

import (
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"

	"tasidecar/internal/course/sections"
	"tasidecar/internal/i18n"
	"tasidecar/internal/records"
	"tasidecar/internal/records/recorder"
	"tasidecar/timing"
)

// record hands a finish to the store. Nobody hears of it until the store answers. It needs p.mu.
func (p *player) record(outcome timing.Outcome) {
	result := outcome.Result
	finish := records.Finish{
		Key: uuid.New(), Player: p.id, Name: p.name, Course: outcome.Course, Revision: result.Revision,
		Time: result.Time, WallClock: result.WallClock, Ticks: result.Ticks, Counted: result.Counted,
		Method: result.Method.String(), Rules: timing.RulesVersion, Splits: result.Splits,
		AtMost: result.AtMost, Falls: result.Falls,
		At:   time.Now().Add(-time.Since(outcome.At)), // right even if the system clock has been set since the player joined
		Aids: p.aids.during(outcome.At.Add(-result.WallClock), outcome.At),
	}
	if c := p.settings().Catalog.ByID(outcome.Course); c != nil && c.Revision == result.Revision {
		zones := c.ZoneKeys()
		for _, checkpoint := range outcome.Disputed {
			zones[1+checkpoint] = sections.Disputed + zones[1+checkpoint]
		}
		finish.Zones = strings.Join(zones, " ")
	}
	if p.session != nil {
		finish.Ping, finish.Protocol = p.session.reader.Ping(), p.session.Conn.Version.Protocol
		finish.ClientProtocol, finish.Translator = p.session.reader.Client()
	}
	options := &p.roster.options
	// The callback must not keep the trace: the recorder drops traces to bound its memory.
	traced := finish
	traced.Trace = result.Trace
	options.Recorder.Submit(traced, func(receipt recorder.Receipt) {
		defer p.recoverPanic()
		p.locked(func() {
			if p.session != nil {
				p.session.showReceipt(finish, receipt)
			}
		})
		if receipt.State == recorder.Saved {
			for _, f := range p.roster.features {
				if f.Saved != nil {
					f.Saved(finish, receipt.Placing)
				}
			}
		}
	})
	slog.Info("finish", "player", p.name, "course", finish.Course, "time", i18n.Clock(finish.Time), "method", finish.Method)
	options.Metrics.Finished(finish.Method)
}

// recordClear is for a finish with no time, which the features that show times never hear of. It needs p.mu.
func (p *player) recordClear(outcome timing.Outcome) {
	finish := records.Finish{Player: p.id, Name: p.name, Course: outcome.Course, Untimed: true, At: time.Now().Add(-time.Since(outcome.At))}
	p.roster.options.Recorder.Submit(finish, nil)
	slog.Info("clear", "player", p.name, "course", finish.Course)
}

func (s *Session) showReceipt(finish records.Finish, receipt recorder.Receipt) {
	s.notify(func(f *Feature) {
		if f.Receipt != nil {
			f.Receipt(s, finish, receipt)
		}
	})
}
