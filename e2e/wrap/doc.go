// Package wrap tests the built `tasidecar wrap` around a stand-in for a server.
package wrap
