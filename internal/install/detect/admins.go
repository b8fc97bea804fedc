package detect

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"

	"github.com/google/uuid"
)

const (
	adminsKey = "chat.admins"
	// adminLevel is the first operator level that can make other operators.
	adminLevel = 3
	// offlineUUID is the version of a UUID that is made from a name, which nobody has checked.
	offlineUUID = 3
)

var plainName = regexp.MustCompile(`^\w{1,16}$`)

// Admins copies the server's operators into the config, while [chat] admins is an auto line.
type Admins struct {
	server     *Server
	configPath string
	written    *string // the list as of the last Update
}

// Update reads ops.json, and reports whether it wrote a new list into the config.
func (a *Admins) Update() (changed bool, err error) {
	var operators []struct {
		UUID, Name string
		Level      int
	}
	text, err := readText(filepath.Join(a.server.dir, "ops.json"))
	if !errors.Is(err, fs.ErrNotExist) && json.Unmarshal(text, &operators) != nil {
		return false, nil //nolint:nilerr // The server is writing it.
	}
	var admins []string
	for _, operator := range operators {
		switch id, err := uuid.Parse(operator.UUID); {
		case err != nil || operator.Level < adminLevel:
		case id.Version() != offlineUUID:
			admins = append(admins, id.String())
		// A plugin may be asking for a password, and /ta would not wait for that.
		case len(a.server.jars) == 0 && plainName.MatchString(operator.Name):
			admins = append(admins, operator.Name)
		}
	}
	list := listTOML(admins)
	if a.written != nil && *a.written == list {
		return false, nil
	}
	a.written = &list
	return editConfig(a.configPath, func(string) tomlValues { return tomlValues{adminsKey: list} })
}
