package config

import (
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"tasidecar/internal/i18n"
	"tasidecar/internal/i18n/input"
	"tasidecar/internal/i18n/input/setting"
)

// endpoint is a host and port, with the setting that names them.
type endpoint struct {
	setting.Value
	host, port string
}

// String gives host:port, or "" for a setting that is off or wrong.
func (e endpoint) String() string {
	if e.port == "" {
		return ""
	}
	return net.JoinHostPort(e.host, e.port)
}

var hostName = regexp.MustCompile(`^([\w.-]*[A-Za-z][\w.-]*)?$`)

// readEndpoint reads host:port. If v is absent, it gives the example when that is
// also the default.
func readEndpoint(v setting.Value, example string, isDefault bool) endpoint {
	text, ok := v.Word(example)
	if !v.IsSet() && isDefault {
		text, ok = example, true
	}
	if !ok {
		return endpoint{Value: v}
	}
	host, port, err := net.SplitHostPort(input.Fold(text))
	number, portErr := strconv.ParseUint(port, 10, 16)
	_, ipErr := netip.ParseAddr(host)
	switch {
	case err != nil || ipErr != nil && !hostName.MatchString(host):
		v.Problem("not_an_endpoint", i18n.Quote(example))
	case portErr != nil:
		v.Problem("bad_port", i18n.Quote(example))
	default:
		return endpoint{Value: v, host: host, port: strconv.FormatUint(number, 10)}
	}
	return endpoint{Value: v}
}

// IsLoopback reports whether a host can only be this machine.
func IsLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && ip.IsLoopback()
}

func isWildcard(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "" || err == nil && ip.IsUnspecified()
}

// isPublic is false for a name, which may stand for anything.
func isPublic(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsGlobalUnicast() && !ip.IsPrivate()
}

// sameSocket reports whether two endpoints surely meet on this machine. A
// wildcard covers another host only if that one is known to be local.
func sameSocket(a, b endpoint, bothLocal bool) bool {
	if a.port != b.port || a.port == "" || a.port == "0" {
		return false
	}
	canonical := func(host string) string { return strings.Replace(strings.ToLower(host), "localhost", "127.0.0.1", 1) }
	covers := func(wide, other string) bool {
		return isWildcard(wide) && (bothLocal || IsLoopback(other) || isWildcard(other))
	}
	return canonical(a.host) == canonical(b.host) || covers(a.host, b.host) || covers(b.host, a.host)
}

// readSources reads a list of addresses and CIDR ranges that are to be trusted.
func readSources(v setting.Value) []netip.Prefix {
	var prefixes []netip.Prefix
	for _, item := range v.Items() {
		text, ok := item.Word("10.0.0.5")
		if !ok {
			continue
		}
		text = input.Fold(text)
		prefix, err := netip.ParsePrefix(text)
		if ip, ipErr := netip.ParseAddr(text); ipErr == nil {
			ip = ip.Unmap()
			prefix, err = ip.Prefix(ip.BitLen())
		}
		switch {
		case err != nil:
			item.Problem("not_an_address", i18n.Quote(text))
		case prefix.Bits() == 0 || prefix.Addr().IsUnspecified():
			item.Problem("every_address", i18n.Quote(text))
		default:
			prefixes = append(prefixes, prefix.Masked())
		}
	}
	return prefixes
}

// isSafeURL accepts https, and http to this machine.
func isSafeURL(text string) bool {
	u, err := url.Parse(text)
	return err == nil && u.Hostname() != "" && (u.Scheme == "https" || u.Scheme == "http" && IsLoopback(u.Hostname()))
}
