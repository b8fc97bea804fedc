// Package doctor checks a server and the sidecar's config against each other.
package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
)

// doctor runs the checks in order; later ones use what earlier ones found.
type doctor struct {
	out io.Writer
	cfg *config.Config
	// wrapped leaves out what is not wrong, and advice for a sidecar that runs apart from its server.
	wrapped bool
	server  *detect.Server // nil without the server's folder
	version *gameVersion   // nil if the server did not answer
	counts  map[detect.Verdict]int
}

// Run checks the server, its RCON, its files and the database, and tells out
// what to fix. It returns an error if a check fails; warnings are not errors.
func Run(ctx context.Context, out io.Writer, cfg *config.Config) error {
	d := &doctor{out: out, cfg: cfg, counts: map[detect.Verdict]int{}}
	for _, warning := range cfg.Warnings {
		d.report(detect.Warned, i18n.T("check_config"), warning.String())
	}
	d.check(ctx)
	fmt.Fprintf(out, "\n%s\n", i18n.T("doctor_summary", d.counts[detect.Passed], d.counts[detect.Failed], d.counts[detect.Warned], d.counts[detect.Skipped]))
	if d.counts[detect.Failed] > 0 {
		return i18n.Error("doctor_failed")
	}
	return nil
}

// Problems runs the same checks for wrap, and returns only its warnings and failures. It
// leaves out the config's own warnings, which a running sidecar has logged.
func Problems(ctx context.Context, cfg *config.Config) string {
	var out strings.Builder
	d := &doctor{out: &out, cfg: cfg, wrapped: true, counts: map[detect.Verdict]int{}}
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
func (d *doctor) report(v detect.Verdict, subject, finding string, advice ...string) {
	d.counts[v]++
	if d.wrapped && (v == detect.Passed || v == detect.Skipped) {
		return
	}
	fmt.Fprintf(d.out, "%-4s  %s: %s\n", v, subject, finding)
	for _, line := range advice {
		if line != "" {
			fmt.Fprintf(d.out, "      %s\n", line)
		}
	}
}
