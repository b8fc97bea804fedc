package main

import "tasidecar/internal/i18n/locale"

// languageFlag is embedded by the subcommands that speak Japanese too.
type languageFlag struct {
	Lang string `enum:"en,ja," default:"" env:"TASIDECAR_LANG" placeholder:"en|ja" help:"The language to speak (default: the system's)."`
}

// AfterApply is called by kong before the subcommand runs.
func (f languageFlag) AfterApply() error {
	locale.Use(f.Lang)
	return nil
}
