package sidecar

import "math"

// descriptorLimit is far above any limit of ours, since Windows has none for sockets.
func descriptorLimit() int { return math.MaxInt32 }
