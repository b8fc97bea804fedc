package detect

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n/locale"
	"tasidecar/internal/minecraft/protocol"
)

func (d *doctor) checkFiles() {
	subject := locale.T("server files")
	if d.cfg.Backend.ServerDir == "" {
		d.report(skipped, subject, locale.T("not read, so a way around the sidecar would go unseen"),
			locale.T("Name the server's folder with --server-dir, or in [backend] server_dir."))
		return
	}
	s, err := readServer(d.cfg.Backend.ServerDir)
	if err != nil {
		d.report(failed, subject, err.Error())
		return
	}
	d.server = s
	changes := changesFor(d.cfg, s)
	if s.hasOwnNetwork(d.cfg) {
		d.checkContainer()
	} else {
		d.reportChanges(changes.about(aboutPorts), locale.T("the ports match the config"), locale.T("a port does not match the config"))
		d.reportChanges(changes.about(aboutExposure), locale.T("the server and RCON listen on this machine only"), locale.T("the server and RCON can be reached from other machines"))
	}
	d.reportChanges(changes.about(aboutForwarding), locale.T("no setting conflicts with the forwarding"), locale.T("the forwarding does not match the config"))
	d.reportChanges(changes.about(aboutRCON), locale.T("RCON is set up as the config expects"), locale.T("RCON's settings need a change"))
	if plugins := changes.about(aboutPlugins); len(plugins) > 0 {
		d.reportChanges(plugins, "", locale.T("a plugin has moved with the server, out of players' reach"))
	}
	for _, n := range noticesFor(d.cfg, s) {
		d.report(n.verdict, n.subject, n.text, n.advice)
	}
}

func (d *doctor) reportChanges(changes changeList, fine, wrong string) {
	v, finding := warned, wrong
	if len(changes) == 0 {
		v, finding = passed, fine
	} else if changes.anyRequired() {
		v = failed
	}
	d.report(v, locale.T("server files"), finding)
	for file, snippet := range changes.snippets {
		fmt.Fprintf(d.out, "      %s\n%s", locale.T("In %s:", file), snippet)
	}
}

// checkContainer stands in for the checks of addresses, which a port mapping overrules.
func (d *doctor) checkContainer() {
	_, port, _ := net.SplitHostPort(d.cfg.Backend.Address)
	subject := locale.T("container")
	if config.IsLoopback(d.server.ip) {
		d.report(failed, subject, locale.T("with server-ip=%s, nothing outside the server's container can reach it", d.server.ip),
			locale.T("Leave server-ip empty, or run the sidecar in that container's network (docs/hosts.md)."))
		return
	}
	d.report(warned, subject, locale.T("the server has a network of its own, so a way around the sidecar cannot be seen from here"),
		locale.T("Publish the server's and RCON's ports on 127.0.0.1 only, like 127.0.0.1:%s:%d, or not at all.", port, d.server.port),
		locale.T("If the server is on another machine, let only the sidecar through its firewall."))
}

// checkWorlds looks for worlds that a client before 1.16 sees as one.
func (d *doctor) checkWorlds() {
	subject, s := locale.T("worlds"), d.server
	if s == nil {
		return // reported with the server's files
	}
	old := s.before116
	if d.version != nil && d.version.Protocol >= protocol.V1_8 {
		old = d.version.Protocol < protocol.V1_16
	}
	var alike []string
	var err error
	// Vanilla loads one world, whatever else lies in its folder.
	if s.spigot && (old || s.admitsOldClients()) {
		alike, err = worldsAlike(s.worldsDir)
	}
	switch {
	case err != nil:
		d.report(warned, subject, err.Error(), locale.T("Check world-container in bukkit.yml."))
	case alike == nil:
		d.report(passed, subject, locale.T("clients can tell them apart"))
	default:
		d.report(warned, subject, locale.T("clients before 1.16 cannot tell these apart: %s", strings.Join(alike, "; ")),
			locale.T("If the server loads them, a course in one can be run at the same coordinates in another."),
			locale.T("Have a script send `world NAME` on each change of world (docs/scripting.md)."))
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
