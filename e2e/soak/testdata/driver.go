package proxy

// The soak test adds this file to its own build of the sidecar.

import "os"

func init() {
	if os.Getenv("SOAK_PORTABLE") == "true" {
		newDriver = newGoroutineDriver
	}
}
