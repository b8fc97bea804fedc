package config

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"tasidecar/internal/i18n/input/setting"
)

// Secret is text that prints, logs and marshals as "[hidden]". Convert it with
// string(secret) where its value is needed.
type Secret string

const hidden = "[hidden]"

// Format hides the secret from every verb of package fmt.
func (Secret) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, hidden) }

// MarshalText hides the secret from log/slog and from encoders.
func (Secret) MarshalText() ([]byte, error) { return []byte(hidden), nil }

const maxSecretFile = 16 << 10

var credentialsVariable = regexp.MustCompile(`^\$(CREDENTIALS_DIRECTORY|\{CREDENTIALS_DIRECTORY\})/`)

// secret is the setting key or key_file.
type secret struct {
	// Value is whichever of the two the file has, to hang problems on.
	setting.Value
	// plain is empty unless a secret could be read.
	plain string
}

// readSecret reads key, or else the file that key_file names if readFile is true.
// No message quotes the value of either: a secret may sit in the wrong one.
func readSecret(t *setting.Table, key string, readFile bool) secret {
	inline, file := t.Get(key), t.Get(key+"_file")
	if !file.IsSet() {
		text, ok := inline.Text()
		if ok && text == "" {
			inline.Problem("secret_empty")
		}
		return checkedSecret(inline, text)
	}
	if inline.IsSet() {
		file.Problem("secret_twice", inline.Name)
		return secret{Value: file}
	}
	path := secretPath(file)
	if path == "" || !readFile {
		return secret{Value: file}
	}

	content, err := readText(path, maxSecretFile)
	text := strings.TrimSpace(content)
	switch {
	case err != nil:
		file.Problem("secret_file_unreadable", err)
	case text == "":
		file.Problem("secret_file_empty", key)
	}
	return checkedSecret(file, text)
}

// secretPath finds a secret's file: among the credentials that systemd gave to
// the service, or else from the config's folder. So one config serves both the
// service and a shell, which has no credentials.
func secretPath(v setting.Value) string {
	if name, ok := v.Raw.(string); ok {
		name = credentialsVariable.ReplaceAllString(name, "")
		v.Raw = name
		if dir := os.Getenv("CREDENTIALS_DIRECTORY"); dir != "" && filepath.IsLocal(name) {
			if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
				return filepath.Join(dir, name)
			}
		}
	}
	return v.Path()
}

func checkedSecret(v setting.Value, text string) secret {
	if strings.ContainsFunc(text, unicode.IsControl) {
		v.Problem("secret_control")
		return secret{Value: v}
	}
	return secret{Value: v, plain: text}
}
