package detect

import (
	"context"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n/locale"
	"tasidecar/internal/minecraft/protocol"
)

func (d *doctor) checkServer(ctx context.Context) {
	subject, address := locale.T("server"), d.cfg.Backend.Address
	version, err := ping(ctx, address)
	if err != nil {
		advice := []string{locale.T("Start the server and wait until it is done. [backend] address must be its server-ip and server-port, and enable-status must not be false.")}
		if inContainer && !d.wrapped {
			advice = append(advice, locale.T("In a container, 127.0.0.1 is that container alone. Share the server's network, or name its container (docs/hosts.md)."))
		}
		d.report(failed, subject, locale.T("no answer from %s: %v", address, err), advice...)
		return
	}
	d.version = &version
	found := locale.T("%.60q (protocol %d) at %s", version.Name, version.Protocol, address)
	known := protocol.Versions()
	span := locale.T("%s to %s", known[0].First, known[len(known)-1].Name)
	switch _, timed := protocol.Lookup(version.Protocol); {
	case timed:
		d.report(passed, subject, found)
	case version.Protocol < 0:
		d.report(warned, subject, locale.T("%s does not tell its version", found), locale.T("Runs are timed on releases %s.", span))
	case d.cfg.Backend.RefuseUnknownVersions:
		d.report(failed, subject, locale.T("%s is not a release that the sidecar knows, so its players are refused", found),
			locale.T(`Use a release from %s, update tasidecar, or set [backend] unknown_versions = "relay".`, span))
	default:
		d.report(failed, subject, locale.T("%s is not a release that the sidecar knows; its players can play, but are not timed", found),
			locale.T("Use a release from %s, or update tasidecar.", span))
	}
}

// expectation says what a server that asks for a kind of forwarding is doing, and how to make one do so.
func expectation(f config.Forwarding) (what, how string) {
	switch f {
	case config.ForwardNone:
		return locale.T("takes players on their word (offline mode, no forwarding)"), locale.T("set online-mode=false, and turn off its BungeeCord and Velocity settings")
	case config.ForwardBungeeCord:
		return locale.T("expects BungeeCord forwarding"), locale.T("set online-mode=false, and turn on bungeecord in spigot.yml (vanilla cannot)")
	case config.ForwardVelocity:
		return locale.T("expects Velocity forwarding"), locale.T("set online-mode=false, and turn on Velocity in Paper's config (vanilla and Spigot cannot)")
	case config.ForwardSession:
		return locale.T("checks accounts itself (online mode)"), locale.T("set online-mode=true, and turn off its BungeeCord and Velocity settings")
	}
	return "", ""
}

// checkForwarding asks the running server, which may differ from its files.
func (d *doctor) checkForwarding(ctx context.Context) {
	subject, want := locale.T("forwarding"), d.cfg.Backend.Forwarding
	switch {
	case d.cfg.Auth.Mode == config.AuthUpstream:
		d.report(skipped, subject, locale.T("it is between your proxy and the server, and passes through unchanged"))
		return
	case want == config.ForwardBungeeCord && d.cfg.Backend.Secret == "" && d.server != nil && d.server.hasPlugin("bungeeguard"):
		d.report(failed, subject, locale.T("the server has BungeeGuard, but the config has no token"),
			locale.T("Set [backend] secret to one of the allowed-tokens in plugins/BungeeGuard/config.yml."))
		return
	case d.version == nil || d.version.Protocol < protocol.V1_8:
		d.report(skipped, subject, locale.T("it can be tried only on a running server of a known version"))
		return
	case want == config.ForwardVelocity && d.version.Protocol < protocol.V1_13:
		d.report(failed, subject, locale.T(`"velocity" needs Minecraft 1.13 or later`), locale.T(`On Spigot or Paper, use forwarding = "bungeecord".`))
		return
	case want == config.ForwardSession && d.version.Protocol < protocol.V1_16:
		d.report(failed, subject, locale.T(`"session" needs Minecraft 1.16 or later`), locale.T(`On Spigot or Paper, use forwarding = "bungeecord"; on vanilla, "none".`),
			locale.T("After a new server's first start, wrap chooses again when you restart it."))
		return
	}

	// Sending a name to a server before 1.20.2 could put a made-up player in its world, so there we rely on its files if we can.
	sendName := want == config.ForwardSession || want == config.ForwardVelocity || d.version.Protocol >= protocol.V1_20_2 || d.server == nil
	got := askForwarding(ctx, d.cfg.Backend.Address, d.version.Protocol, sendName)
	does, _ := expectation(got)
	_, how := expectation(want)
	advice := locale.T("On the server, %s; then restart it.", how)
	switch {
	case got == want && want == config.ForwardSession:
		d.report(passed, subject, locale.T("the server %s", does), append(
			[]string{locale.T("Its java command cannot be seen from here. Logins work only if it has all of these, which wrap adds by itself:")},
			sessionFlags(d.cfg.Backend.SessionListen)...)...)
	case got == want:
		d.report(passed, subject, locale.T("the server %s", does))
	case got != "":
		d.report(failed, subject, locale.T("the config says %q, but the running server %s", want, does), advice)
	case want == config.ForwardNone:
		d.report(passed, subject, locale.T("the running server asked for none"))
	case want == config.ForwardBungeeCord && d.server != nil && !d.server.spigot:
		d.report(failed, subject, locale.T(`the config says "bungeecord", but the server has no spigot.yml and did not ask for it`),
			locale.T(`On vanilla, use forwarding = "session" from 1.16, or "none".`))
	default:
		d.report(warned, subject, locale.T("the config says %q, but the running server did not ask for it", want), advice)
	}
}

// checkTranslator can only advise: the proxy's plugins are out of sight. The log tells when one does get in the way.
func (d *doctor) checkTranslator() {
	if d.cfg.Auth.Mode != config.AuthUpstream {
		return
	}
	var advice []string
	if !d.cfg.Auth.Translator {
		advice = append(advice, locale.T("Keep send-player-details: true in its config.yml. If it is older than 5.3.0, set [auth] translator = true here."))
	}
	if d.version == nil || d.version.Protocol >= protocol.V1_17 {
		advice = append(advice, locale.T("For closer times on clients before 1.17, set handle-pings-as-inv-acknowledgements: true in the config.yml of ViaBackwards."))
	}
	d.report(skipped, "ViaVersion", locale.T("whether your proxy has it cannot be seen from here"), advice...)
}
