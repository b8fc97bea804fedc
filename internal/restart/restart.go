// Package restart is the former name of package travel.
package restart

import "tasidecar/internal/travel"

// New is travel.New.
var New = travel.New
