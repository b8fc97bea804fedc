//go:build unix

package sidecar

import (
	"math"
	"syscall"
)

// descriptorLimit is how many files and sockets may be open. Go has raised it as far as it can.
func descriptorLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return math.MaxInt32
	}
	return int(min(limit.Cur, math.MaxInt32))
}
