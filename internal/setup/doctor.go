package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/protocol"
	"tasidecar/internal/store"
	"tasidecar/rcon"
	"tasidecar/scoreboard"
)

type verdict string

const (
	passed  verdict = "ok"
	skipped verdict = "skip"
	warned  verdict = "WARN"
	failed  verdict = "FAIL"
)

// doctor runs the checks in order; later ones use what earlier ones found.
type doctor struct {
	out     io.Writer
	cfg     *config.Config
	server  *server      // nil without the server's folder
	version *gameVersion // nil if the server did not answer
	counts  map[verdict]int
}

// Doctor checks the server, its RCON, its files and the database, and tells out
// what to mend. It returns an error if a check fails; warnings are not errors.
func Doctor(ctx context.Context, out io.Writer, cfg *config.Config) error {
	d := &doctor{out: out, cfg: cfg, counts: map[verdict]int{}}
	for _, warning := range cfg.Warnings {
		d.report(warned, "config", warning.String())
	}
	d.checkFiles()
	d.checkServer(ctx)
	d.checkForwarding(ctx)
	d.checkWorlds()
	d.checkRCON(ctx)
	d.checkDatabase(ctx)

	fmt.Fprintf(out, "\n%d passed, %d failed, %d warned, %d skipped.\n", d.counts[passed], d.counts[failed], d.counts[warned], d.counts[skipped])
	if d.counts[failed] > 0 {
		return errors.New("mend what is marked FAIL, restart what you changed, and run doctor again")
	}
	return nil
}

// report prints a finding, and below it the lines that say how to mend it.
func (d *doctor) report(v verdict, subject, finding string, mend ...string) {
	d.counts[v]++
	fmt.Fprintf(d.out, "%-4s  %s: %s\n", v, subject, finding)
	for _, line := range mend {
		fmt.Fprintf(d.out, "      %s\n", line)
	}
}

func (d *doctor) checkFiles() {
	if d.cfg.Backend.ServerDir == "" {
		d.report(skipped, "server files", "not read, so a way around the sidecar would go unseen",
			"Name the server's folder with --server-dir, or in [backend] server_dir.")
		return
	}
	s, err := readServer(d.cfg.Backend.ServerDir)
	if err != nil {
		d.report(failed, "server files", err.Error())
		return
	}
	d.server = s
	changes := changesFor(d.cfg, s)
	for _, about := range []topic{aboutPorts, aboutExposure, aboutForwarding, aboutRCON} {
		v := warned
		var mend []string
		for _, c := range changes {
			if c.topic == about {
				mend = append(mend, fmt.Sprintf("In %s, set %s", c.file, c.setting()), "  ("+c.why+")")
				if !c.optional {
					v = failed
				}
			}
		}
		if mend == nil {
			d.report(passed, "server files", topics[about].fine)
		} else {
			d.report(v, "server files", topics[about].amiss, mend...)
		}
	}
}

var topics = map[topic]struct{ fine, amiss string }{
	aboutPorts:      {"the ports match the config", "a port does not match the config"},
	aboutExposure:   {"the server and RCON listen on this machine only", "the server and RCON can be reached from other machines"},
	aboutForwarding: {"no setting conflicts with the forwarding", "the forwarding does not match the config"},
	aboutRCON:       {"RCON is set up as the config expects", "RCON's settings need a change"},
}

func (d *doctor) checkServer(ctx context.Context) {
	address := d.cfg.Backend.Address
	version, err := ping(ctx, address)
	if err != nil {
		d.report(failed, "server", fmt.Sprintf("no answer from %s: %v", address, err),
			"Start the server and wait until it is done. [backend] address must be its server-ip and",
			"server-port, and enable-status must not be false.")
		return
	}
	d.version = &version
	found := fmt.Sprintf("%.60q (protocol %d) at %s", version.Name, version.Protocol, address)
	known := protocol.Versions()
	span := known[0].First + " to " + known[len(known)-1].Name
	switch _, timed := protocol.Lookup(version.Protocol); {
	case timed:
		d.report(passed, "server", found)
	case version.Protocol < 0:
		d.report(warned, "server", found+" does not tell its version", "Runs are timed on releases "+span+".")
	case d.cfg.Backend.RefuseUnknownVersions:
		d.report(failed, "server", found+" is not a release that the sidecar knows, so its players are refused",
			"Use a release from "+span+", update tasidecar, or set [backend] unknown_versions = \"relay\".")
	default:
		d.report(failed, "server", found+" is not a release that the sidecar knows; its players can play, but are not timed",
			"Use a release from "+span+", or update tasidecar.")
	}
}

// expectations says what a server that asks for each kind of forwarding is doing.
var expectations = map[config.Forwarding]string{
	config.ForwardNone:       "takes players on their word (offline mode, no forwarding)",
	config.ForwardBungeeCord: "expects BungeeCord forwarding",
	config.ForwardVelocity:   "expects Velocity forwarding",
	config.ForwardSession:    "checks accounts itself (online mode)",
}

// howToExpect says how to make a server ask for each kind.
var howToExpect = map[config.Forwarding]string{
	config.ForwardNone:       "set online-mode=false, and turn off its BungeeCord and Velocity settings",
	config.ForwardBungeeCord: "set online-mode=false, and settings.bungeecord: true in spigot.yml (vanilla cannot)",
	config.ForwardVelocity:   "set online-mode=false, and turn on Velocity in Paper's config (vanilla and Spigot cannot)",
	config.ForwardSession:    "set online-mode=true, and turn off its BungeeCord and Velocity settings",
}

// checkForwarding asks the running server, which may differ from its files.
func (d *doctor) checkForwarding(ctx context.Context) {
	const subject = "forwarding"
	want := d.cfg.Backend.Forwarding
	switch {
	case d.cfg.Auth.Mode == config.AuthUpstream:
		d.report(skipped, subject, "it is between your proxy and the server, and passes through unchanged")
		return
	case want == config.ForwardBungeeCord && d.cfg.Backend.Secret == "" && d.server != nil && d.server.hasPlugin("bungeeguard"):
		d.report(failed, subject, "the server has BungeeGuard, but the config has no token",
			"Set [backend] secret to one of the allowed-tokens in plugins/BungeeGuard/config.yml.")
		return
	case d.version == nil || d.version.Protocol < protocol.V1_8:
		d.report(skipped, subject, "it can be tried only on a running server of a known version")
		return
	case want == config.ForwardVelocity && d.version.Protocol < protocol.V1_13:
		d.report(failed, subject, `"velocity" needs Minecraft 1.13 or later`, `On Spigot or Paper, use forwarding = "bungeecord".`)
		return
	case want == config.ForwardSession && d.version.Protocol < protocol.V1_16:
		d.report(failed, subject, `"session" needs Minecraft 1.16 or later`, `On Spigot or Paper, use forwarding = "bungeecord"; on vanilla, "none".`)
		return
	}

	// A name is held back where a healthy server would let it into the world, if the files show online-mode instead.
	sendName := want == config.ForwardSession || want == config.ForwardVelocity || d.version.Protocol >= protocol.V1_20_2 || d.server == nil
	got := askForwarding(ctx, d.cfg.Backend.Address, d.version.Protocol, sendName)
	mend := "On the server, " + howToExpect[want] + "; then restart it."
	switch {
	case got == want && want == config.ForwardSession:
		d.report(passed, subject, "the server "+expectations[got], append(
			[]string{"Its java command cannot be seen from here. Logins work only if it has all of:"},
			sessionFlags(d.cfg.Backend.SessionListen)...)...)
	case got == want:
		d.report(passed, subject, "the server "+expectations[got])
	case got != "":
		d.report(failed, subject, fmt.Sprintf("the config says %q, but the running server %s", want, expectations[got]), mend)
	case want == config.ForwardNone:
		d.report(passed, subject, "the running server asked for none")
	case want == config.ForwardBungeeCord && d.server != nil && !d.server.spigot:
		d.report(failed, subject, `the config says "bungeecord", but the server has no spigot.yml and did not ask for it`,
			`On vanilla, use forwarding = "session" from 1.16, or "none".`)
	default:
		d.report(warned, subject, fmt.Sprintf("the config says %q, but the running server did not ask for it", want), mend)
	}
}

// checkWorlds looks for worlds that a client before 1.16 sees as one.
func (d *doctor) checkWorlds() {
	const subject = "worlds"
	s := d.server
	if s == nil {
		return // reported with the server's files
	}
	old := s.before116
	if d.version != nil && d.version.Protocol >= protocol.V1_8 {
		old = d.version.Protocol < protocol.V1_16
	}
	// Vanilla loads one world, whatever else lies in its folder.
	if !s.spigot || !old && !s.admitsOldClients() {
		d.report(passed, subject, "clients can tell them apart")
		return
	}
	alike, err := worldsAlike(s.worldsDir)
	switch {
	case err != nil:
		d.report(warned, subject, err.Error(), "Check world-container in bukkit.yml.")
	case alike == nil:
		d.report(passed, subject, "clients can tell them apart")
	default:
		d.report(warned, subject, "clients before 1.16 cannot tell these apart: "+strings.Join(alike, "; "),
			"If the server loads them, a course in one can be run at the same coordinates in another.",
			"Have a script send `world NAME` on each change of world (docs/scripting.md).")
	}
}

// worldsAlike lists each set of Bukkit worlds that share a dimension.
func worldsAlike(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var overworlds, nethers, ends []string
	for _, entry := range entries {
		has := func(name string) bool { return exists(filepath.Join(dir, entry.Name(), name)) }
		switch {
		case !has("level.dat"):
		case !has("region") && has("DIM-1"):
			nethers = append(nethers, entry.Name())
		case !has("region") && has("DIM1"):
			ends = append(ends, entry.Name())
		default:
			overworlds = append(overworlds, entry.Name())
		}
	}
	var alike []string
	for _, worlds := range [][]string{overworlds, nethers, ends} {
		if len(worlds) > 1 {
			alike = append(alike, strings.Join(worlds, ", "))
		}
	}
	return alike, nil
}

func (d *doctor) checkRCON(ctx context.Context) {
	address := d.cfg.RCON.Address
	client := rcon.New(address, string(d.cfg.RCON.Password))
	defer client.Close()
	_, err := client.Execute(ctx, "list")
	if errors.Is(err, rcon.ErrPassword) {
		d.report(failed, "RCON", "the server refused the password",
			"Make [rcon] password the same as rcon.password in server.properties. The server reads it only when it starts.")
	} else if err != nil {
		_, port, _ := net.SplitHostPort(address)
		d.report(failed, "RCON", err.Error(),
			"In server.properties, set enable-rcon=true, rcon.port="+port+" and an rcon.password; then restart the server.")
	}
	if err != nil {
		d.report(skipped, "scoreboard", "it needs RCON")
		return
	}
	d.report(passed, "RCON", "logged in at "+address)

	if err := tryScoreboard(ctx, scoreboard.New(client)); err != nil {
		d.report(failed, "scoreboard", err.Error(),
			"Try /scoreboard objectives list in the server's console. If a plugin has taken over /scoreboard, remove it or its alias.")
		return
	}
	d.report(passed, "scoreboard", "wrote a score, read it back and removed it")
}

// checkDatabase is for PostgreSQL alone: the sidecar starts without it, so a wrong URL could go unseen.
func (d *doctor) checkDatabase(ctx context.Context) {
	if d.cfg.Database.URL == "" {
		return
	}
	records, err := store.Open(ctx, store.Options{DataDir: d.cfg.DataDir, PostgresURL: string(d.cfg.Database.URL)})
	if err == nil {
		defer records.Close()
		err = records.Ping(ctx)
	}
	if err != nil {
		d.report(failed, "database", err.Error(), "Start PostgreSQL, or correct [database] url. Until then, finishes wait in data_dir and get no scores.")
		return
	}
	switch left, err := records.LeftBehind(ctx); {
	case err != nil:
		d.report(warned, "database", "cannot compare "+store.RecordsFile+" with PostgreSQL: "+err.Error())
	case left:
		d.report(warned, "database", store.LeftBehindWarning, store.LeftBehindAdvice)
	default:
		d.report(passed, "database", "read the records in PostgreSQL")
	}
}

func tryScoreboard(ctx context.Context, board *scoreboard.Board) (err error) {
	const holder, objective = "#doctor", "ta.doctor"
	want := 1 + rand.Int32N(1_000_000) // so that an earlier run's score cannot pass for this one's
	defer func() {
		if removal := board.RemoveObjective(context.WithoutCancel(ctx), objective); err == nil {
			err = removal
		}
	}()
	if err := board.Set(ctx, holder, objective, want); err != nil {
		return err
	}
	got, _, err := board.Get(ctx, holder, objective)
	if err == nil && got != want {
		return fmt.Errorf("wrote %d, but read back %d", want, got)
	}
	return err
}
