package auth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
)

// DiscoveryPath is where a SessionServer serves the document that 26.3 servers read.
const DiscoveryPath = "/minecraft/client"

// Hosts are the base URLs of the real account services.
type Hosts struct {
	Session, Services, Account, Discovery string
}

// OrMojang fills in Mojang's own for the services that have no setting in the config.
func (h Hosts) OrMojang() Hosts {
	h.Services = cmp.Or(h.Services, "https://api.minecraftservices.com")
	h.Account = cmp.Or(h.Account, "https://api.mojang.com")
	h.Discovery = cmp.Or(h.Discovery, "https://discovery.minecraftservices.com")
	return h
}

// SessionServer stands in for the real one, for a game server in online mode. It
// confirms the logins that the sidecar has verified, and passes the server's
// other questions on to the real services.
type SessionServer struct {
	http.Handler
	discoveryURL string

	// mu guards expected, and is never held across I/O.
	mu       sync.Mutex
	expected map[string]Profile // by join hash
}

// NewSessionServer returns a handler that must be served on loopback only.
func NewSessionServer(hosts Hosts) (*SessionServer, error) {
	mux := http.NewServeMux()
	s := &SessionServer{
		Handler:      mux,
		discoveryURL: strings.TrimSuffix(hosts.Discovery, "/") + DiscoveryPath,
		expected:     map[string]Profile{},
	}
	mux.HandleFunc("GET "+hasJoinedPath, s.hasJoined)
	mux.HandleFunc("GET "+DiscoveryPath, s.discovery)
	for pattern, host := range map[string]string{
		"GET /session/minecraft/profile/{id}":        hosts.Session,
		"GET /publickeys":                            hosts.Services,
		"GET /minecraft/profile/lookup/name/{name}":  hosts.Services,
		"POST /minecraft/profile/lookup/bulk/byname": hosts.Services,
		"POST /profiles/minecraft":                   hosts.Account,
		"GET /users/profiles/minecraft/{name}":       hosts.Account,
	} {
		target, err := url.Parse(host)
		if err != nil {
			return nil, fmt.Errorf("an account service's URL is not valid: %w", err)
		}
		mux.Handle(pattern, &httputil.ReverseProxy{
			Rewrite:      func(r *httputil.ProxyRequest) { r.SetURL(target) },
			ErrorHandler: unreachable,
		})
	}
	return s, nil
}

// Expect makes the session server confirm this login once, until forget is called.
// That reports whether the server had yet to ask.
func (s *SessionServer) Expect(hash string, profile Profile) (forget func() (unasked bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expected[hash] = profile
	return func() bool {
		_, unasked := s.take(hash)
		return unasked
	}
}

func (s *SessionServer) take(hash string) (Profile, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	profile, ok := s.expected[hash]
	delete(s.expected, hash)
	return profile, ok
}

func (s *SessionServer) hasJoined(w http.ResponseWriter, r *http.Request) {
	profile, ok := s.take(r.FormValue("serverId"))
	if !ok || profile.Name != r.FormValue("username") {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	writeJSON(w, profile)
}

// discovery serves the real document, changed only to send login checks here.
func (s *SessionServer) discovery(w http.ResponseWriter, r *http.Request) {
	var document map[string]any
	if _, err := getJSON(r.Context(), s.discoveryURL, &document); err != nil {
		unreachable(w, r, err)
		return
	}
	verify := document
	for _, key := range []string{"discovery", "session", "endpoints", "verify"} {
		if verify, _ = verify[key].(map[string]any); verify == nil {
			unreachable(w, r, fmt.Errorf("the discovery document has no %q", key))
			return
		}
	}
	verify["uri"] = "http://" + r.Host + hasJoinedPath
	writeJSON(w, document)
}

func unreachable(w http.ResponseWriter, r *http.Request, err error) {
	slog.Warn("an account service did not answer the server's question", "path", r.URL.Path, "error", err)
	w.WriteHeader(http.StatusBadGateway)
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(v) // the asker has gone
}
