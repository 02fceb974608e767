package checker

import (
	"cmp"
	"context"
	"slices"
)

// learnLabels reads from the rows those ENUM and SET labels that decide how a column is compared, and that no definition shows.
func (r *run) learnLabels(ctx context.Context) error {
	hiding := slices.DeleteFunc(slices.Clone(r.tables), func(t *table) bool { return t.cursor == nil || !t.HidesLabels() })
	if len(hiding) == 0 {
		return nil
	}
	team := []*worker{<-r.idle}
	defer r.release(team)
	for _, t := range hiding {
		for failures := 1; ; failures++ {
			err := r.readLabels(ctx, t, team[0])
			if err == nil {
				break
			}
			if err := r.backOff(ctx, t, team, failures, err); err != nil {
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
	if err := w.LearnLabels(watched, t.Cursor(r.rangeBytes()), r.throttle.Wait); err != nil {
		return cmp.Or(context.Cause(watched), err)
	}
	return nil
}
