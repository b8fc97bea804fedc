package sidecar

import "context"

// Running is a service that runs in the background of another program, such as the demo.
type Running struct {
	*Service
	cancel context.CancelFunc
	done   chan error
}

// Start opens a service and runs it until Close. The context covers only opening.
func Start(ctx context.Context, configPath string) (*Running, error) {
	s, err := Open(ctx, configPath)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &Running{s, cancel, make(chan error, 1)}
	go func() { r.done <- s.Run(ctx) }()
	return r, nil
}

// Close stops the service and waits for it. Call it once.
func (r *Running) Close() error {
	r.cancel()
	return <-r.done
}
