package checker

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/view"
)

// roundTime is how long workers take on new ranges before they open new views and are joined by idle ones.
const roundTime = 5 * time.Second

// drain reads every range that is waiting, the largest tables first.
func (r *run) drain(ctx context.Context) error {
	tables := slices.DeleteFunc(slices.Clone(r.tables), func(t *table) bool { return !t.waiting() })
	slices.SortStableFunc(tables, func(a, b *table) int {
		_, first := a.Estimate()
		_, second := b.Estimate()
		return cmp.Compare(second, first)
	})
	group, ctx := errgroup.WithContext(ctx)
	for _, t := range tables {
		select {
		case w := <-r.idle:
			team := r.reinforce(t, []*worker{w})
			group.Go(func() error { return r.work(ctx, t, team) })
		case <-ctx.Done():
			return cmp.Or(group.Wait(), context.Cause(ctx))
		}
	}
	return group.Wait()
}

// reinforce adds the idle workers, if the table has ranges for them.
func (r *run) reinforce(t *table, team []*worker) []*worker {
	for t.cursor.Splits() && (!t.cursor.Done() || len(t.again) > len(team)) {
		select {
		case w := <-r.idle:
			team = append(team, w)
		default:
			return team
		}
	}
	return team
}

// work reads a table in rounds. A range whose reading broke off has counted for nothing, and is read again.
func (r *run) work(ctx context.Context, t *table, team []*worker) error {
	defer func(began time.Time) {
		t.tally.Seconds += time.Since(began).Seconds()
		r.release(team)
	}(time.Now())
	for failures := 0; t.waiting(); team = r.reinforce(t, team) {
		finished, err := r.round(ctx, t, team)
		if finished > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		failures++
		if err := r.backOff(ctx, t, team, failures, err); err != nil {
			return err
		}
	}
	return nil
}

// backOff readies the team for another try after so many failures in a row, or returns the error to give up with.
func (r *run) backOff(ctx context.Context, t *table, team []*worker, failures int, cause error) error {
	disconnect(team)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case failures > r.plan.Job.MaxRetries || !passing(cause):
		return cause
	}
	r.log.Warn("reading again", "table", t.Name().String(), "cause", cause)
	return progress.Pause(ctx, min(time.Duration(failures*failures)*50*time.Millisecond, 2*time.Second))
}

func passing(err error) bool {
	return conn.Transient(err) || errors.Is(err, view.ErrYield) || errors.Is(err, progress.ErrHoldLost)
}

func (r *run) round(ctx context.Context, t *table, team []*worker) (finished int64, err error) {
	if err := r.connect(ctx, team); err != nil {
		return 0, err
	}
	if t.aligned {
		if err := r.align(ctx, t, team); err != nil {
			return 0, err
		}
	}
	if t.oneView = t.oneView || (!t.aligned && t.settle > 0 && !t.cursor.Splits()); t.oneView {
		if err := r.openViews(ctx, t, team); err != nil {
			return 0, err
		}
	}
	finished, err = r.readRanges(ctx, t, team, time.Now().Add(roundTime))
	if err == nil && (t.aligned || t.oneView) {
		err = closeViews(ctx, team)
	}
	return finished, err
}

// readRanges has the team take ranges until there are none, or until the deadline unless it is zero.
func (r *run) readRanges(ctx context.Context, t *table, team []*worker, deadline time.Time) (int64, error) {
	watched, stop := r.watch(ctx, t)
	defer stop()
	var finished atomic.Int64
	group, ctx := errgroup.WithContext(watched)
	for _, w := range team {
		group.Go(func() error {
			for deadline.IsZero() || time.Now().Before(deadline) {
				next, found, err := r.take(ctx, t, w)
				if err != nil || !found {
					return err
				}
				if err := r.readRange(ctx, t, w, next); err != nil {
					return err
				}
				finished.Add(1)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return finished.Load(), cmp.Or(context.Cause(watched), err)
	}
	return finished.Load(), nil
}

// watch returns a context that ends when a schema change waits for the table's sources.
func (r *run) watch(ctx context.Context, t *table) (watched context.Context, stop func()) {
	if r.borrowed {
		return ctx, func() {}
	}
	return view.Watch(ctx, r.plan.Source, t.names(diff.Source))
}
