package checker

import (
	"cmp"
	"context"

	"github.com/rowtally/rowtally/checker/internal/compare"
)

// learnLabels reads from the rows those ENUM and SET labels that decide how a column is compared, and that no definition shows.
func (r *run) learnLabels(ctx context.Context) error {
	w := <-r.idle
	defer func() { r.idle <- w }()
	for _, t := range r.tables {
		for failures := 1; t.cursor != nil && t.HidesLabels(); failures++ {
			err := r.readLabels(ctx, t, w)
			if err == nil {
				break
			}
			if err := r.backOff(ctx, t, []*worker{w}, failures, err); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) readLabels(ctx context.Context, t *table, w *worker) error {
	if err := r.connect(ctx, []*worker{w}); err != nil {
		return err
	}
	watched, stop := r.watch(ctx, t)
	defer stop()
	if err := w.LearnLabels(watched, t.Cursor(compare.RangeBytes(r.workerMemory())), r.throttle.Wait); err != nil {
		return cmp.Or(context.Cause(watched), err)
	}
	return nil
}
