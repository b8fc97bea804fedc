package web

import (
	"tasidecar/internal/records"
	"tasidecar/timing"
)

// Verdict answers "did lag help?" in one short sentence.
func (p page) Verdict(r runDetail) (string, error) {
	switch {
	case r.Method == records.MethodImported:
		return p.Say("verdict_imported")
	case r.Method == timing.Counted.String():
		return p.Say("verdict_counted")
	case r.AtMost == 0:
		return p.Say("verdict_unproven")
	case r.AtMost > r.Time:
		return p.Say("verdict_at_most", (r.AtMost - r.Time).Seconds())
	case r.Measured.Clocked > 0:
		return p.Say("verdict_clocked", r.Measured.Clocked.Seconds())
	}
	return p.Say("verdict_no_help")
}
