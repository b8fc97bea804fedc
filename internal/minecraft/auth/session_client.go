package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/google/uuid"
)

const (
	sessionTimeout = 10 * time.Second
	maxProfileJSON = 64 << 10
	hasJoinedPath  = "/session/minecraft/hasJoined"
)

// ErrNotVerified means that the session server does not know of this login.
var ErrNotVerified = errors.New("the session server does not know this login")

// HasJoined asks the session server at baseURL whether the account with this
// name has announced the exchange with this hash. Any error but ErrNotVerified
// means that the server gave no usable answer. Unless from is zero, the
// account must have announced it from that address.
func HasJoined(ctx context.Context, baseURL, name, hash string, from netip.Addr) (Profile, error) {
	query := url.Values{"username": {name}, "serverId": {hash}}
	if from.IsValid() {
		query.Set("ip", javaAddress(from))
	}
	var profile Profile
	status, err := getJSON(ctx, strings.TrimSuffix(baseURL, "/")+hasJoinedPath+"?"+query.Encode(), &profile)
	switch {
	case status == http.StatusNoContent:
		return Profile{}, ErrNotVerified
	case err != nil:
		return Profile{}, fmt.Errorf("asking the session server: %w", err)
	case profile.UUID == uuid.Nil || profile.Name == "":
		return Profile{}, errors.New("the session server sent a profile without an id or a name")
	}
	return profile, nil
}

// javaAddress spells an address as a server would: IPv6 with all eight groups, and no leading zeros.
func javaAddress(address netip.Addr) string {
	if address = address.Unmap().WithZone(""); address.Is4() {
		return address.String()
	}
	groups := strings.Split(address.StringExpanded(), ":")
	for i, group := range groups {
		groups[i] = cmp.Or(strings.TrimLeft(group, "0"), "0")
	}
	return strings.Join(groups, ":")
}

// getJSON decodes a 200 answer. Its errors leave out the URL, which may hold a login's hash.
func getJSON(ctx context.Context, address string, into any) (status int, err error) {
	ctx, cancel := context.WithTimeout(ctx, sessionTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, errors.New("its URL is not valid")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, errors.Unwrap(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	return response.StatusCode, json.NewDecoder(io.LimitReader(response.Body, maxProfileJSON)).Decode(into)
}
