//go:build !linux

package wrap

// findServer cannot tell the server from other programs that its script started, so it takes any for the server.
func findServer(dir string) (runs func() bool) {
	if runs = func() bool { return markerIsHeld(dir) }; runs() {
		return runs
	}
	return nil
}
