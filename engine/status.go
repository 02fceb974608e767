package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/syncer"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/status"
)

// watcher looks at a job's stored progress.
type watcher struct {
	*plan.Plan
	store *progress.Store
}

func watch(ctx context.Context, j job.Job, look func(watcher) (status.Report, error)) (status.Report, error) {
	p, err := plan.Connect(ctx, j)
	if err != nil {
		return status.Report{}, err
	}
	defer p.Close()
	return look(watcher{p, progress.New(p.Target, p.Job.StateDB)})
}

// Status reads the stored progress of the job's tables.
func Status(ctx context.Context, j job.Job) (status.Report, error) {
	return watch(ctx, j, func(w watcher) (status.Report, error) {
		end, err := position.Current(ctx, w.Source)
		if err != nil {
			return status.Report{}, err
		}
		selection, err := syncer.Select(ctx, w.Plan, w.store)
		if err != nil {
			return status.Report{}, err
		}
		return w.withHidden(ctx, selection, end)
	})
}

func (w watcher) withHidden(ctx context.Context, selection *syncer.Selection, end position.Position) (status.Report, error) {
	var stored []*progress.Pair
	for _, pair := range selection.Pairs {
		if pair.Stored != nil {
			stored = append(stored, pair.Stored)
		}
	}
	hidden, err := w.store.Hidden(ctx, stored)
	return report(selection, end, hidden), err
}

func report(selection *syncer.Selection, end position.Position, hidden map[int64]int64) status.Report {
	r := status.Report{Phase: status.Stopped, Source: end}
	for _, pair := range selection.Pairs {
		t := status.Table{Source: pair.Source, Target: pair.Route.Target, Phase: status.Pending}
		if p := pair.Stored; p != nil {
			t.Phase, t.Running, t.FullCopy, t.Rows, t.Hidden = p.Phase, p.Running, p.FullCopy, p.Rows, hidden[p.ID()]
			if p.Positioned() {
				t.Position = p.Position
			}
			if !t.Position.Covers(end) {
				t.Lag = p.Lag
			}
		}
		switch {
		case t.Running && t.Phase != status.Following && t.Phase != status.Gone:
			r.Phase = status.Copying
		case t.Running && r.Phase == status.Stopped:
			r.Phase = status.Following
		}
		r.Tables = append(r.Tables, t)
	}
	return r
}

// Wait returns once a running sync has copied all the job's tables and has
// reached the position that the source has now. If no sync runs, it waits for one.
func Wait(ctx context.Context, j job.Job) (status.Report, error) {
	return watch(ctx, j, func(w watcher) (last status.Report, err error) {
		end, err := position.Current(ctx, w.Source)
		if err != nil {
			return last, err
		}
		for pause := 5 * time.Millisecond; ; pause = min(pause*5/4, 200*time.Millisecond) {
			selection, err := syncer.Select(ctx, w.Plan, w.store)
			if err == nil {
				last = report(selection, end, nil)
				var reached bool
				if reached, err = w.await(ctx, selection, end); reached {
					return w.withHidden(ctx, selection, end)
				}
			}
			if err == nil || errors.Is(err, progress.ErrNotRunning) || conn.Transient(err) {
				err = progress.Pause(ctx, pause)
			}
			if ctx.Err() != nil {
				return last, fmt.Errorf("%s: %w", lagging(last), context.Cause(ctx))
			}
			if err != nil {
				return last, err
			}
		}
	})
}

// await reports whether every pair has reached the position. If only the binlog is left to apply, it waits for that and reports false.
func (w watcher) await(ctx context.Context, selection *syncer.Selection, end position.Position) (bool, error) {
	var behind int64
	for _, pair := range selection.Pairs {
		switch p := pair.Stored; {
		case p != nil && !pair.Route.Snapshot.Mode.Follows() && p.Phase == status.Following && len(p.Deferred) == 0:
		case p == nil || !p.Running || (p.Phase != status.Gone && (p.Phase != status.Following || len(p.Deferred) > 0)):
			return false, nil
		case !p.Reached.Covers(end):
			behind = p.Run
		}
	}
	if behind == 0 {
		return true, nil
	}
	return false, w.store.Await(ctx, behind, end)
}

func lagging(r status.Report) string {
	if r.Phase == status.Stopped {
		return "no sync of these tables is running"
	}
	return fmt.Sprintf("the sync has not reached %s", r.Source)
}
