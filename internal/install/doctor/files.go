package doctor

import (
	"net"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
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
		d.report(detect.Failed, subject, i18n.Plain(err))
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
		d.reportChanges(plugins, nil, i18n.T("plugin_moved"))
	}
	for _, n := range detect.NoticesFor(d.cfg, s) {
		d.report(n.Verdict, n.Subject, n.Text, n.Advice)
	}
}

func (d *doctor) reportChanges(changes detect.ChangeList, fine, wrong i18n.Phrase) {
	v, finding := detect.Warned, wrong
	if len(changes) == 0 {
		v, finding = detect.Passed, fine
	} else if changes.AnyRequired() {
		v = detect.Failed
	}
	d.report(v, i18n.T("check_files"), finding)
	for file, snippet := range changes.Snippets {
		d.advise(i18n.T("init_in_file", file))
		d.say(snippet)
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
