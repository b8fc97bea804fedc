package doctor

import (
	"context"
	"fmt"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
	"tasidecar/internal/install/detect"
	"tasidecar/internal/minecraft/protocol"
)

func (d *doctor) checkServer(ctx context.Context) {
	subject, address := i18n.T("check_server"), d.cfg.Backend.Address
	version, err := ping(ctx, address)
	if err != nil {
		advice := []i18n.Phrase{i18n.T("server_down_fix")}
		if detect.InContainer && !d.wrapped {
			advice = append(advice, i18n.T("server_down_in_container"))
		}
		d.report(detect.Failed, subject, i18n.T("server_down", address, err), advice...)
		return
	}
	d.version = &version
	found := i18n.T("server_found", fmt.Sprintf("%.60q", version.Name), version.Protocol, address)
	known := protocol.Versions()
	span := i18n.T("version_range", known[0].First, known[len(known)-1].Name)
	switch _, timed := protocol.Lookup(version.Protocol); {
	case timed:
		d.report(detect.Passed, subject, found)
	case version.Protocol < 0:
		d.report(detect.Warned, subject, i18n.T("version_hidden", found), i18n.T("version_hidden_fix", span))
	case d.cfg.Backend.RefuseUnknownVersions:
		d.report(detect.Failed, subject, i18n.T("version_refused", found),
			i18n.T("version_refused_fix", span))
	default:
		d.report(detect.Failed, subject, i18n.T("version_untimed", found),
			i18n.T("version_untimed_fix", span))
	}
}

// expectation says what a server that asks for a kind of forwarding is doing, and how to make one do so.
func expectation(f config.Forwarding) (what, how i18n.Phrase) {
	switch f {
	case config.ForwardNone:
		return i18n.T("login_offline"), i18n.T("login_offline_fix")
	case config.ForwardBungeeCord:
		return i18n.T("login_bungeecord"), i18n.T("login_bungeecord_fix")
	case config.ForwardVelocity:
		return i18n.T("login_velocity"), i18n.T("login_velocity_fix")
	case config.ForwardSession:
		return i18n.T("login_online"), i18n.T("login_online_fix")
	}
	return nil, nil
}

// checkForwarding asks the running server, which may differ from its files.
func (d *doctor) checkForwarding(ctx context.Context) {
	subject, want := i18n.T("check_forwarding"), d.cfg.Backend.Forwarding
	switch {
	case d.cfg.Auth.Mode == config.AuthUpstream:
		d.report(detect.Skipped, subject, i18n.T("forwarding_upstream"))
		return
	case want == config.ForwardBungeeCord && d.cfg.Backend.Secret == "" && d.server != nil && d.server.HasPlugin("bungeeguard"):
		d.report(detect.Failed, subject, i18n.T("bungeeguard_no_token"),
			i18n.T("bungeeguard_no_token_fix"))
		return
	case d.version == nil || d.version.Protocol < protocol.V1_8:
		d.report(detect.Skipped, subject, i18n.T("forwarding_untried"))
		return
	case want == config.ForwardVelocity && d.version.Protocol < protocol.V1_13:
		d.report(detect.Failed, subject, i18n.T("velocity_too_old"), i18n.T("velocity_too_old_fix"))
		return
	case want == config.ForwardSession && d.version.Protocol < protocol.V1_16:
		d.report(detect.Failed, subject, i18n.T("session_too_old"), i18n.T("session_too_old_fix"),
			i18n.T("wrap_chooses_again"))
		return
	}

	// Sending a name to a server before 1.20.2 could put a made-up player in its world, so there we rely on its files if we can.
	sendName := want == config.ForwardSession || want == config.ForwardVelocity || d.version.Protocol >= protocol.V1_20_2 || d.server == nil
	got := askForwarding(ctx, d.cfg.Backend.Address, d.version.Protocol, sendName)
	does, _ := expectation(got)
	_, how := expectation(want)
	advice := i18n.T("forwarding_fix", how)
	switch {
	case got == want && want == config.ForwardSession:
		d.report(detect.Passed, subject, i18n.T("server_login", does),
			i18n.T("session_flags_unseen"), i18n.Join(detect.SessionFlags(d.cfg.Backend.SessionListen), "\n"+adviceIndent))
	case got == want:
		d.report(detect.Passed, subject, i18n.T("server_login", does))
	case got != "":
		d.report(detect.Failed, subject, i18n.T("forwarding_mismatch", fmt.Sprintf("%q", want), does), advice)
	case want == config.ForwardNone:
		d.report(detect.Passed, subject, i18n.T("forwarding_none_asked"))
	case want == config.ForwardBungeeCord && d.server != nil && !d.server.Spigot:
		d.report(detect.Failed, subject, i18n.T("bungeecord_on_vanilla"),
			i18n.T("bungeecord_on_vanilla_fix"))
	default:
		d.report(detect.Warned, subject, i18n.T("forwarding_not_asked", fmt.Sprintf("%q", want)), advice)
	}
}

// checkTranslator can only advise: the proxy's plugins are out of sight. The log tells when one does get in the way.
func (d *doctor) checkTranslator() {
	if d.cfg.Auth.Mode != config.AuthUpstream {
		return
	}
	var advice []i18n.Phrase
	if !d.cfg.Auth.Translator {
		advice = append(advice, i18n.T("viaversion_details"))
	}
	if d.version == nil || d.version.Protocol >= protocol.V1_17 {
		advice = append(advice, i18n.T("viabackwards_pings"))
	}
	d.report(detect.Skipped, i18n.Plain("ViaVersion"), i18n.T("viaversion_unseen"), advice...)
}
