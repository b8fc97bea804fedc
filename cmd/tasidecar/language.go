package main

import "tasidecar/internal/i18n"

// languageFlag is for all subcommands, since any may report an error in the config.
type languageFlag struct {
	Lang string `enum:"${languages}" default:"" env:"TASIDECAR_LANG" placeholder:"LANGUAGE" help:"The language to speak, such as en or ja (default: the system's)."`
}

// AfterApply is called by kong before the subcommand runs.
func (f languageFlag) AfterApply() error {
	i18n.Use(f.Lang)
	return nil
}

// languageChoices lists the flag's values. The last is empty.
func languageChoices() (choices string) {
	for _, language := range i18n.Languages() {
		choices += string(language) + ","
	}
	return choices
}
