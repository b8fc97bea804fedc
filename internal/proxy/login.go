package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"time"
	"unicode/utf8"

	"github.com/pires/go-proxyproto"

	"tasidecar/internal/minecraft/auth"
	"tasidecar/internal/minecraft/protocol"
)

const (
	maxHandshake = 4 << 10
	// maxUpstreamHandshake is enough for the profile that BungeeCord puts in the host.
	maxUpstreamHandshake = 32 << 10
	maxLoginPacket       = 8 << 10
	maxNameLength        = 16
	dialTime             = 5 * time.Second
)

// login takes a connection from its first byte to the start of the relay.
type login struct {
	server *Server
	ticket *ticket
	// sockets ends when both sockets are to close.
	sockets context.Context
	hangUp  context.CancelFunc

	client, backend *link
	from            netip.AddrPort
	handshake       protocol.Handshake
	start           protocol.LoginStart
	profile         auth.Profile
	// unread is a packet from the server that the relay has yet to pass on.
	unread []byte
	// forget, if set, forgets this login under session forwarding, so that the server
	// cannot have it confirmed later. It reports whether the server never asked.
	forget func() (unasked bool)
}

func newLogin(s *Server, client *net.TCPConn) *login {
	l := &login{server: s, client: newLink(client), from: plainAddrPort(client.RemoteAddr().(*net.TCPAddr))}
	l.sockets, l.hangUp = context.WithCancel(s.closing)
	context.AfterFunc(l.sockets, func() { client.Close() })
	l.ticket = s.gate.enter(s.stopping, func() {
		l.hangUp()
		client.Close()
	})
	return l
}

func plainAddrPort(a *net.TCPAddr) netip.AddrPort {
	return netip.AddrPortFrom(a.AddrPort().Addr().Unmap(), uint16(a.Port))
}

func (l *login) run() {
	defer func() {
		if cause := recover(); cause != nil {
			l.server.logPanic(cause)
			l.end()
		}
	}()
	stopWatching := context.AfterFunc(l.ticket.login, l.client.interruptReads)
	relay, err := l.negotiate()
	if !stopWatching() || l.ticket.login.Err() != nil {
		relay, err = false, l.whyAborted()
	}
	if relay {
		if err = l.startRelay(); err == nil {
			return
		}
		l.server.logCannotRelay(err)
	} else if err != nil {
		l.turnAway(err)
	}
	l.end()
}

func (l *login) whyAborted() error {
	cause := context.Cause(l.ticket.login)
	if l.backend != nil && errors.Is(cause, context.DeadlineExceeded) {
		return refuse("server_down", fmt.Errorf("the login took over %v", l.server.options.Limits.loginTime))
	}
	return cause
}

// end releases all that the connection holds. It is called once.
func (l *login) end() {
	l.hangUp()
	if l.forget != nil {
		l.forget()
	}
	l.server.gate.leave(l.ticket)
	l.server.connections.Done()
}

// negotiate reports whether a player is on their way to the server.
func (l *login) negotiate() (relay bool, err error) {
	options := &l.server.options
	if err := l.readProxyHeader(); err != nil {
		return false, err
	}
	fromUpstream := options.Mode == Upstream && contains(options.Upstreams, l.from.Addr())
	limit := maxUpstreamHandshake
	if !fromUpstream {
		l.server.gate.charge(l.ticket, l.from.Addr())
		limit = maxHandshake
	}
	var unwelcome error
	if options.Mode == Upstream && !fromUpstream {
		unwelcome = refuse("not_through_upstream", errors.New("the address is not in auth.upstreams"))
	} else if l.ticket.surplus {
		unwelcome = errFull
	}

	if ping := l.readLegacyPing(); ping != nil {
		if unwelcome != nil {
			return false, unwelcome
		}
		return false, l.relayLegacyPing(ping)
	}
	payload, err := l.client.readPacket(limit)
	if err != nil {
		return false, err
	}
	handshake, err := protocol.ParseHandshake(payload)
	if err != nil {
		return false, err
	}
	l.handshake = handshake
	if unwelcome != nil {
		return false, unwelcome
	}
	if !fromUpstream {
		l.handshake.Host = auth.PlainHost(l.handshake.Host)
	}
	if l.handshake.Intent == protocol.IntentStatus {
		return false, l.relayStatus()
	}
	err = l.logIn()
	return err == nil, err
}

func (l *login) readProxyHeader() error {
	if !contains(l.server.options.ProxyProtocolFrom, l.from.Addr()) {
		return nil
	}
	header, err := proxyproto.Read(l.client.buffered)
	if err != nil {
		if l.client.buffered.Buffered() > 0 { // not just a check that the port is open
			l.server.logLimited(slog.LevelWarn, "no valid PROXY protocol header; turn it on at the sender, or take the sender out of auth.proxy_protocol_from",
				"from", l.from.Addr())
		}
		return err
	}
	if source, _, ok := header.TCPAddrs(); ok && header.Command.IsProxy() {
		l.from = plainAddrPort(source)
	}
	return nil
}

func (l *login) logIn() error {
	if err := l.checkVersion(); err != nil {
		return err
	}
	start, err := l.readLoginStart()
	if err != nil {
		return err
	}
	if r := l.brokenRule(); r != nil {
		return r
	}
	if l.server.options.Mode == Online {
		if err := l.authenticate(); err != nil {
			return err
		}
	} else {
		if err := l.server.gate.spend(l.ticket, time.Now()); err != nil {
			return err
		}
		l.profile = auth.OfflineProfile(l.start.Name)
	}
	return l.introduce(start)
}

func (l *login) checkVersion() error {
	options, number := &l.server.options, l.handshake.Protocol
	var why string
	switch {
	case number < protocol.V1_8 && options.Mode == Online:
		why = "is before 1.8, and cannot be authenticated"
	case number < protocol.V1_13 && options.Forwarding == Velocity:
		why = "is before 1.13, which velocity forwarding needs"
	default:
		return nil
	}
	return refuse("version_unsupported", fmt.Errorf("protocol %d %s", number, why))
}

func (l *login) readLoginStart() (payload []byte, err error) {
	if payload, err = l.client.readPacket(maxLoginPacket); err != nil {
		return nil, err
	}
	id, body := protocol.SplitPayload(payload)
	start, err := protocol.ParseLoginStart(l.handshake.Protocol, body)
	if _, known := protocol.Lookup(l.handshake.Protocol); !known {
		err = nil // only the name is sure to be where it was
	}
	if err != nil || id != protocol.LoginStartID || start.Name == "" || utf8.RuneCountInString(start.Name) > maxNameLength {
		return nil, protocol.ErrMalformed
	}
	l.start = start
	return payload, nil
}

// authenticate starts encryption and asks the session server who this is.
func (l *login) authenticate() error {
	key := l.server.key
	request := key.Request()
	if err := l.client.writePackets(request.Append(nil, l.handshake.Protocol)); err != nil {
		return err
	}
	payload, err := l.client.readPacket(maxLoginPacket)
	if err != nil {
		return err
	}
	id, body := protocol.SplitPayload(payload)
	response, err := protocol.ParseEncryptionResponse(l.handshake.Protocol, body)
	if err != nil || id != protocol.EncryptionResponseID {
		return protocol.ErrMalformed
	}
	secret := key.Secret(response)
	l.client.startEncryption(secret)
	if err := l.server.gate.spend(l.ticket, time.Now()); err != nil {
		return err
	}
	if !key.Answers(request, response, l.start.Key) {
		return refuse("not_verified", errors.New("the client's answer to the key exchange is wrong"))
	}
	l.profile, err = auth.HasJoined(l.ticket.login, l.server.options.Accounts.Session, l.start.Name, auth.JoinHash(request, secret), l.addressToCheck())
	switch {
	case errors.Is(err, auth.ErrNotVerified):
		return refuse("not_verified", err)
	case err != nil:
		return refuse("session_server_down", err)
	}
	return nil
}

// introduce opens the server's side of the login. The client's own Login Start
// is passed on only when nobody has vouched for anything.
func (l *login) introduce(start []byte) error {
	options := &l.server.options
	handshake := l.handshake
	if options.Forwarding == BungeeCord {
		handshake.Host = auth.BungeeCordHost(handshake.Host, l.from.Addr(), l.profile, options.Secret)
	}
	if options.Mode == Online {
		verified := protocol.LoginStart{Name: l.profile.Name, UUID: l.profile.UUID}
		// Any other server would check the key against a signature or a UUID that it will not get.
		if options.Forwarding == Velocity {
			verified.Key = l.start.Key
		}
		start = verified.Append(nil, handshake.Protocol)
	}
	if err := l.dial(); err != nil {
		return err
	}
	if err := l.backend.writePackets(handshake.Append(nil), start); err != nil {
		return refuse("server_down", err)
	}
	if options.Forwarding == Session {
		return l.logInAsPlayer()
	}
	return nil
}

func (l *login) dial() error {
	dialer := net.Dialer{Timeout: dialTime}
	address := l.server.options.Backend
	// A ping needs no alias, or scanners would use them up.
	if l.server.aliasTarget != "" && l.start.Name != "" {
		address = l.server.aliasTarget
		dialer.LocalAddr = &net.TCPAddr{IP: l.server.options.Aliases.Assign(l.from.Addr()).AsSlice()}
	}
	socket, err := dialer.DialContext(l.ticket.login, "tcp", address)
	if err != nil {
		return refuse("server_down", fmt.Errorf("%w; start the server, or correct backend.address", err))
	}
	context.AfterFunc(l.sockets, func() { socket.Close() })
	l.backend = newLink(socket.(*net.TCPConn))
	return nil
}

// logInAsPlayer answers an online-mode server's key exchange in the player's place,
// and has our own session server confirm it.
func (l *login) logInAsPlayer() error {
	defer context.AfterFunc(l.ticket.login, l.backend.interruptReads)()
	payload, err := l.backend.readPacket(maxServerPacket)
	if err != nil {
		return refuse("server_down", fmt.Errorf("the server did not answer a login: %w", err))
	}
	id, body := protocol.SplitPayload(payload)
	if id == protocol.LoginDisconnectID {
		l.unread = payload
		return nil
	}
	if id != protocol.EncryptionRequestID {
		return errServerOffline
	}
	request, parseErr := protocol.ParseEncryptionRequest(body)
	response, secret, err := auth.Respond(request)
	if err := cmp.Or(parseErr, err); err != nil {
		return refuse("login_failed", fmt.Errorf("answering the server's key exchange: %w", err))
	}
	l.forget = l.server.sessions.Expect(auth.JoinHash(request, secret), l.profile)
	if err := l.backend.writePackets(response.Append(nil, l.handshake.Protocol)); err != nil {
		return refuse("server_down", err)
	}
	l.backend.startEncryption(secret)
	return nil
}

// turnAway shows a refusal to a client that is logging in. Junk and pings have nobody to read one.
func (l *login) turnAway(err error) {
	r, ok := errors.AsType[*refusal](err)
	if !ok || l.handshake.Intent < protocol.IntentLogin {
		l.server.logLimited(slog.LevelDebug, "closed a connection", "from", l.from.Addr(), "reason", err)
		return
	}
	l.server.logRefusal(r, l.start.Name, l.from)
	if l.client.writePackets(protocol.AppendLoginDisconnect(nil, l.server.word(r))) == nil {
		l.linger()
	}
}

// linger lets the client read what was written and close first. Closing on
// unread data would reset the connection, which can discard the last message.
func (l *login) linger() {
	l.client.endWrites()
	_ = l.client.socket.SetReadDeadline(time.Now().Add(lingerTime))
	_, _ = io.Copy(io.Discard, l.client.buffered)
}
