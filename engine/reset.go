package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/rowtally/rowtally/engine/internal/syncer"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// Reset forgets the stored progress of the job's tables, and reports what it was.
// The targets' rows stay. It fails while a sync writes one of the tables.
func Reset(ctx context.Context, j job.Job) (status.Report, error) {
	return watch(ctx, j, func(w watcher) (status.Report, error) {
		selection, err := syncer.Select(ctx, w.Plan, w.store)
		if err != nil {
			return status.Report{}, err
		}
		run, err := w.store.NewRun(ctx)
		if err != nil {
			return status.Report{}, err
		}
		defer run.Close()
		if err := run.Lock(ctx, selection.Targets()); errors.Is(err, progress.ErrOwned) {
			return status.Report{}, fmt.Errorf("%w; stop it first", err)
		} else if err != nil {
			return status.Report{}, err
		}
		stored, err := run.Fence(ctx, selection.Targets())
		if err != nil {
			return status.Report{}, err
		}
		forgotten := &syncer.Selection{}
		shadows, statements := []string{}, []string{"BEGIN"}
		for _, pair := range selection.Pairs {
			if pair.Stored = progress.Find(stored, pair.Source, pair.Route.Target); pair.Stored == nil {
				continue
			}
			if shadow := pair.Stored.Shadow; shadow != "" {
				shadows = append(shadows, "DROP TABLE IF EXISTS "+schema.Name{Database: pair.Route.Target.Database, Table: shadow}.SQL())
			}
			forgotten.Pairs, statements = append(forgotten.Pairs, pair), append(statements, w.store.Forget(pair.Stored)...)
		}
		return report(forgotten, position.Position{}, nil), run.Finish(ctx, run.Session, append(shadows, statements...)...)
	})
}
