// Package driver steers the sync under test: Rowtally's engine in a child
// process (engine.go, child.go), or another pipeline's commands (external.go).
package driver

import (
	"context"
	"time"

	"github.com/rowtally/rowtally/scenarios/outcome"
)

// Driver is a sync that can be started and disturbed. An error that is the
// sync's own doing is an [*outcome.Failure].
type Driver interface {
	// Spawn starts a sync with flags beyond the job's, and does not wait for it.
	Spawn(ctx context.Context, flags []string) error
	// Running reports whether a sync was started and has not been seen to end.
	Running() bool
	// CatchUp waits until the sync has reached the source's present state.
	CatchUp(ctx context.Context) error
	// Stop, Kill and Pause act on the oldest running sync.
	Stop(ctx context.Context) error
	Kill(ctx context.Context) error
	Pause() error
	Resume() error
	// Check fails if a sync has stopped with an error.
	Check() error
	// Close ends every sync.
	Close()
}

// poll calls try until it is done or fails, or ctx ends.
func poll(ctx context.Context, every time.Duration, try func() (done bool, err error)) error {
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(every):
		}
	}
}

func stopped(message string) error {
	return &outcome.Failure{Kind: outcome.SyncStopped, Message: message}
}
