package web

import (
	"strings"

	"tasidecar/internal/records"
	"tasidecar/timing"
)

// Verdict answers "did lag help?" in one sentence: what is proven, and then what was not counted.
func (p page) Verdict(r runDetail) (string, error) {
	if r.Method == records.MethodImported {
		return p.Say("verdict_imported")
	} else if r.Method == timing.Counted.String() {
		return p.Say("verdict_counted")
	}
	counted := millis(int64(r.Measured.Counted) * timing.Tick.Milliseconds())
	rest, err := p.Say("rest_estimated", (r.Time - counted).Seconds())
	if r.Method == timing.ByClock.String() {
		rest, err = p.whyTheClock(r, r.Time-counted)
	}
	switch {
	case err != nil:
		return "", err
	case r.AtMost == 0:
		return p.Say("verdict_unproven", counted, rest)
	case r.AtMost <= r.Time:
		return p.Say("verdict_no_help", counted, r.AtMost, rest)
	}
	return p.Say("verdict_at_most", (r.AtMost - r.Time).Seconds(), counted, r.AtMost, rest)
}

func (p page) whyTheClock(r runDetail, added millis) (string, error) {
	lengths := map[string]millis{}
	for _, s := range r.Stalls {
		lengths[s.Cause] += s.Length
	}
	var causes []string
	for _, cause := range []timing.StallCause{timing.StallLasting, timing.StallOffline} {
		if length := lengths[cause.String()]; length > 0 {
			text, err := p.Say("cause_"+cause.String(), length.Seconds())
			if err != nil {
				return "", err
			}
			causes = append(causes, text)
		}
	}
	if len(causes) == 0 {
		return p.Say("rest_clock", added.Seconds())
	}
	and, err := p.Say("and")
	if err != nil {
		return "", err
	}
	return p.Say("rest_clock_because", added.Seconds(), strings.Join(causes, and))
}
