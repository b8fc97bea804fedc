package detect

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"

	"github.com/google/uuid"

	"tasidecar/internal/config"
)

const (
	// adminLevel is the first operator level that can make other operators.
	adminLevel = 3
	// offlineUUID is the version of a UUID that is made from a name, which nobody has checked.
	offlineUUID = 3
)

var plainName = regexp.MustCompile(`^\w{1,16}$`)

// operators lists those in ops.json who may be admins. It gives false while the server is writing the file.
func (s *Server) operators() (admins []string, ok bool) {
	var operators []struct {
		UUID, Name string
		Level      int
	}
	text, err := readText(filepath.Join(s.dir, "ops.json"))
	if !errors.Is(err, fs.ErrNotExist) && json.Unmarshal(text, &operators) != nil {
		return nil, false
	}
	for _, operator := range operators {
		switch id, err := uuid.Parse(operator.UUID); {
		case err != nil || operator.Level < adminLevel:
		case id.Version() != offlineUUID:
			admins = append(admins, id.String())
		// A plugin may be asking for a password, and /ta would not wait for that.
		case len(s.jars) == 0 && plainName.MatchString(operator.Name):
			admins = append(admins, operator.Name)
		}
	}
	return admins, true
}

// ReadOperators reads ops.json again. If it has changed, it tells changed, and
// saves the new list for the shell's commands.
func (p *Prepared) ReadOperators(changed func(admins []string)) error {
	admins, ok := p.server.operators()
	detected := maps.Clone(*p.detected.Load())
	if !ok || reflect.DeepEqual(detected[config.AdminsKey], listOf(admins)) {
		return nil
	}
	detected[config.AdminsKey] = listOf(admins)
	p.detected.Store(&detected)
	changed(admins)
	return p.auto.Save(detected)
}
