// Package doctor checks a server and the sidecar's config against each other.
package doctor

import (
	"context"
	"fmt"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

// doctor runs the checks in order; later ones use what earlier ones found.
type doctor struct {
	say func(i18n.Phrase)
	cfg *config.Config
	// wrapped leaves out what is not wrong, and advice for a sidecar that runs apart from its server.
	wrapped bool
	server  *detect.Server // nil without the server's folder
	version *gameVersion   // nil if the server did not answer
	counts  map[detect.Verdict]int
}

// Run checks the server, its RCON, its files and the database, and says
// what to fix. It returns an error if a check fails; warnings are not errors.
func Run(ctx context.Context, cfg *config.Config, say func(i18n.Phrase)) error {
	d := &doctor{say: say, cfg: cfg, counts: map[detect.Verdict]int{}}
	for _, warning := range cfg.Warnings {
		d.report(detect.Warned, i18n.T("check_config"), i18n.Plain(warning))
	}
	d.check(ctx)
	say(nil)
	say(i18n.T("doctor_summary", d.counts[detect.Passed], d.counts[detect.Failed], d.counts[detect.Warned], d.counts[detect.Skipped]))
	if d.counts[detect.Failed] > 0 {
		return i18n.Error("doctor_failed")
	}
	return nil
}

// Problems runs the same checks for wrap, and returns only its warnings and failures. It
// leaves out the config's own warnings, which a running sidecar has logged.
func Problems(ctx context.Context, cfg *config.Config) string {
	var out strings.Builder
	d := &doctor{say: func(line i18n.Phrase) { fmt.Fprintln(&out, line) }, cfg: cfg, wrapped: true, counts: map[detect.Verdict]int{}}
	d.check(ctx)
	return out.String()
}

func (d *doctor) check(ctx context.Context) {
	d.checkFiles()
	d.checkServer(ctx)
	d.checkForwarding(ctx)
	d.checkTranslator()
	d.checkRCON(ctx)
	d.checkDatabase(ctx)
}

// report prints a finding, and below it the lines that say how to fix it.
func (d *doctor) report(v detect.Verdict, subject, finding i18n.Phrase, advice ...i18n.Phrase) {
	d.counts[v]++
	if d.wrapped && (v == detect.Passed || v == detect.Skipped) {
		return
	}
	d.say(func(l i18n.Language) string {
		return fmt.Sprintf("%-4s  %s: %s", v, subject.In(l), strings.ReplaceAll(finding.In(l), "\n", "\n"+adviceIndent))
	})
	for _, line := range advice {
		d.advise(line)
	}
}

// adviceIndent puts a line under a finding's subject.
const adviceIndent = "      "

func (d *doctor) advise(line i18n.Phrase) {
	if line != nil {
		d.say(func(l i18n.Language) string { return adviceIndent + line.In(l) })
	}
}
