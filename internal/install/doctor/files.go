package doctor

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/protocol"
)

func (d *doctor) checkFiles() {
	subject := i18n.T("check_files")
	if d.cfg.Backend.ServerDir == "" {
		d.report(detect.Skipped, subject, i18n.T("files_not_read"),
			i18n.T("files_not_read_fix"))
		return
	}
	s, err := detect.ReadRunningServer(d.cfg.Backend.ServerDir)
	if err != nil {
		d.report(detect.Failed, subject, err.Error())
		return
	}
	d.server = s
	changes := detect.ChangesFor(d.cfg, s)
	if s.HasOwnNetwork(d.cfg) {
		d.checkContainer()
	} else {
		d.reportChanges(changes.About(detect.AboutPorts), i18n.T("ports_match"), i18n.T("ports_differ"))
		d.reportChanges(changes.About(detect.AboutExposure), i18n.T("ports_private"), i18n.T("ports_public"))
	}
	d.reportChanges(changes.About(detect.AboutForwarding), i18n.T("forwarding_matches"), i18n.T("forwarding_differs"))
	d.reportChanges(changes.About(detect.AboutRCON), i18n.T("rcon_matches"), i18n.T("rcon_differs"))
	if plugins := changes.About(detect.AboutPlugins); len(plugins) > 0 {
		d.reportChanges(plugins, "", i18n.T("plugin_moved"))
	}
	for _, n := range detect.NoticesFor(d.cfg, s) {
		d.report(n.Verdict, n.Subject, n.Text, n.Advice)
	}
}

func (d *doctor) reportChanges(changes detect.ChangeList, fine, wrong string) {
	v, finding := detect.Warned, wrong
	if len(changes) == 0 {
		v, finding = detect.Passed, fine
	} else if changes.AnyRequired() {
		v = detect.Failed
	}
	d.report(v, i18n.T("check_files"), finding)
	for file, snippet := range changes.Snippets {
		fmt.Fprintf(d.out, "      %s\n%s", i18n.T("init_in_file", file), snippet)
	}
}

// checkContainer stands in for the checks of addresses, which a port mapping overrules.
func (d *doctor) checkContainer() {
	_, port, _ := net.SplitHostPort(d.cfg.Backend.Address)
	subject := i18n.T("check_container")
	if config.IsLoopback(d.server.IP) {
		d.report(detect.Failed, subject, i18n.T("container_unreachable", d.server.IP),
			i18n.T("container_unreachable_fix"))
		return
	}
	d.report(detect.Warned, subject, i18n.T("container_own_network"),
		i18n.T("container_own_network_fix", port, d.server.Port),
		i18n.T("container_firewall"))
}

// checkWorlds looks for worlds that a client before 1.16 sees as one.
func (d *doctor) checkWorlds() {
	subject, s := i18n.T("check_worlds"), d.server
	if s == nil {
		return // reported with the server's files
	}
	old := s.Before116
	if d.version != nil && d.version.Protocol >= protocol.V1_8 {
		old = d.version.Protocol < protocol.V1_16
	}
	var alike []string
	var err error
	// Vanilla loads one world, whatever else lies in its folder.
	if s.Spigot && (old || s.AdmitsOldClients()) {
		alike, err = worldsAlike(s.WorldsDir)
	}
	switch {
	case err != nil:
		d.report(detect.Warned, subject, err.Error(), i18n.T("worlds_unreadable_fix"))
	case alike == nil:
		d.report(detect.Passed, subject, i18n.T("worlds_distinct"))
	default:
		d.report(detect.Warned, subject, i18n.T("worlds_alike", strings.Join(alike, "; ")),
			i18n.T("worlds_alike_harm"),
			i18n.T("worlds_alike_fix"))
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
		has := func(name string) bool {
			_, err := os.Stat(filepath.Join(dir, entry.Name(), name))
			return err == nil
		}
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
