package engine

import (
	"context"
	"log/slog"

	"github.com/rowtally/rowtally/engine/internal/syncer"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
)

// Options says how to run a job.
type Options struct {
	// Once ends the run when the target has reached the position that the source had after the copy.
	Once bool
	// Log takes the run's events; nil drops them.
	Log *slog.Logger
	// Observe is called a few times a second and at each change of phase, never twice at once.
	Observe func(status.Report)
}

// Run syncs the job's tables until the context ends, which is a clean stop
// unless Once was asked for. While another run owns a table, it waits as a standby.
func Run(ctx context.Context, j job.Job, options Options) (status.Report, error) {
	if options.Log == nil {
		options.Log = slog.New(slog.DiscardHandler)
	}
	return syncer.Run(ctx, j, options.Once, options.Log, options.Observe)
}
