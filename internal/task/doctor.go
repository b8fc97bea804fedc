package task

import (
	"context"

	"tasidecar/internal/install/doctor"
)

// Doctor checks the server and the config against each other.
type Doctor struct{}

// Do needs only the config.
func (*Doctor) Do(ctx context.Context, e *Env) error { return doctor.Run(ctx, e.Config, e.Say) }
