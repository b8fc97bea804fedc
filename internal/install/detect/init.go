package detect

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"tasidecar/internal/config"
	"tasidecar/internal/i18n"
)

// Where the Debian package and the systemd unit keep things.
const (
	packagedConfigDir = "/etc/tasidecar"
	packagedDataDir   = "/var/lib/tasidecar"
)

// Init writes a config for the server in serverDir, and tells out what to
// change on that server. With force it replaces a config, and keeps a copy.
func Init(out io.Writer, serverDir, configPath string, force bool) error {
	s, err := ReadServer(serverDir)
	if err != nil {
		return err
	}
	configDir, err := filepath.Abs(filepath.Dir(configPath))
	if err != nil {
		return err
	}
	madeUp := choices{password: rand.Text(), secret: rand.Text()}
	cfg := plan(s, madeUp)
	mode := fs.FileMode(0o600)
	if configDir == packagedConfigDir {
		cfg.DataDir, mode = packagedDataDir, 0o640 // the service reads it through the folder's group
	}
	if previous, err := config.Load(configPath); err == nil && previous.Backend.ServerDir == s.dir {
		// A server that is set up for the sidecar looks like one behind a proxy, so do not choose again.
		cfg.Listen, cfg.DataDir, cfg.Backend, cfg.Auth, cfg.RCON = previous.Listen, previous.DataDir, previous.Backend, previous.Auth, previous.RCON
	}
	if err := refusal(cfg, s); err != nil {
		return err
	}
	written := newConfig{dataDir: cfg.DataDir, serverDir: s.dir, detected: detectedIn(cfg)}
	written.keepData(configPath)
	text, err := written.text()
	if err != nil {
		return err
	}
	kept, err := writeConfig(configPath, text, mode, force)
	if err != nil {
		return err
	}
	if _, err := config.Load(configPath); err != nil {
		return i18n.Error("init_bad_config", err)
	}
	fmt.Fprintln(out, i18n.T("init_wrote", configPath))
	if kept != "" {
		fmt.Fprintln(out, i18n.T("init_kept", kept))
	}
	changes := ChangesFor(cfg, s)
	for i, c := range changes {
		if c.Value == madeUp.password || c.Value == madeUp.secret {
			changes[i].secretKey = "" // the owner has to copy it, and it guards nothing yet
		}
	}
	printPlan(out, cfg)
	printChanges(out, cfg, s, changes)
	for _, n := range NoticesFor(cfg, s) {
		printNotice(out, n)
	}
	printParagraph(out, containerAdvice(cfg, s)...)
	printNextSteps(out, configPath, configDir == packagedConfigDir)
	return nil
}

// writeConfig returns the new name of the file that it replaced, if any.
func writeConfig(path, text string, mode fs.FileMode, force bool) (kept string, err error) {
	if info, err := os.Stat(path); err == nil && force && info.Mode().IsRegular() {
		kept = path + ".old"
		for n := 2; exists(kept); n++ {
			kept = fmt.Sprintf("%s.old%d", path, n)
		}
		if err := os.Rename(path, kept); err != nil {
			return "", i18n.Error("init_cannot_replace", err)
		}
		_ = os.Chmod(kept, info.Mode().Perm()&mode) // its secrets live on; only its owner may do this
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return "", i18n.Error("init_exists", path)
	}
	if err != nil {
		return "", i18n.Error("init_cannot_write", err)
	}
	_, err = file.WriteString(text)
	if mode&0o040 != 0 {
		err = errors.Join(err, file.Chmod(mode)) // a strict umask would lock the service out
	}
	return kept, errors.Join(err, file.Close())
}
