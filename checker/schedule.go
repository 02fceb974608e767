package checker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/journal"
	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/view"
)

const (
	// memory is what all workers together keep. The garbage collector may take as much again.
	memory = 64 << 20
	// roundTime is how long workers take on new ranges before they open new views and are joined by idle ones.
	roundTime = 5 * time.Second
)

// table is a table under comparison.
type table struct {
	*compare.Table
	triggers    []schemadiff.Object // of the target
	fingerprint string
	// aligned says that both sides are read at one position of a running sync.
	aligned bool
	settle  time.Duration
	altered bool

	queue     sync.Mutex
	cursor    *compare.Cursor // nil if no row can be read
	again     []task          // to be read before any new range
	unsettled []task
	open      int // ranges that have been cut and have no result yet

	counting sync.Mutex
	tally    tally
	script   *mend.Table // of a repair; nil until a row differs
}

// task is one reading of a range.
type task struct {
	compare.Range
	// suspects is nil the first time.
	suspects *suspects
	// last says that what still differs is the result.
	last bool
}

func (t *table) sources() []schema.Name {
	names := make([]schema.Name, len(t.Pairs))
	for i, pair := range t.Pairs {
		names[i] = pair.Source.Name
	}
	return names
}

// waiting reports whether some range is ready to be read. No worker may be on the table.
func (t *table) waiting() bool { return t.cursor != nil && (len(t.again) > 0 || !t.cursor.Done()) }

// worker compares ranges over its own two connections.
type worker struct {
	*compare.Worker
	locker *view.Locker
}

func (r *run) workerMemory() int { return max(1<<20, memory/max(1, r.plan.Job.Threads)) }

// hire makes the workers, which connect when they are first used.
func (r *run) hire() {
	r.idle = make(chan *worker, max(1, r.plan.Job.Threads))
	for range cap(r.idle) {
		w := &worker{compare.NewWorker(r.workerMemory()), view.NewLocker(r.plan.Source)}
		w.Pace = func(ctx context.Context, rows int) error {
			r.rowsRead.Add(int64(rows))
			return r.throttle.Wait(ctx, rows)
		}
		r.idle <- w
	}
}

func (r *run) dismiss() {
	for len(r.idle) > 0 {
		disconnect([]*worker{<-r.idle})
	}
}

func (r *run) connect(ctx context.Context, team []*worker) error {
	var group errgroup.Group
	for _, w := range team {
		for side, db := range []*conn.DB{r.plan.Source, r.plan.Target} {
			if w.Readers[side] != nil {
				continue
			}
			group.Go(func() (err error) {
				if r.borrowed {
					w.Readers[side], err = read.Borrow(ctx, db.DB)
				} else {
					w.Readers[side], err = read.Dial(ctx, db)
				}
				return err
			})
		}
	}
	return group.Wait()
}

func disconnect(team []*worker) {
	for _, w := range team {
		for side, reader := range w.Readers {
			if w.Readers[side] = nil; reader != nil {
				reader.Close()
			}
		}
		w.locker.Close()
		_ = w.Release() // its files have no name, or are removed even so
	}
}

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
		for _, w := range team {
			r.idle <- w
		}
	}(time.Now())
	for failures := 0; t.waiting(); team = r.reinforce(t, team) {
		finished, err := r.round(ctx, t, team)
		if finished > 0 {
			failures = 0
		}
		if err == nil {
			continue
		}
		disconnect(team)
		if failures++; ctx.Err() != nil {
			return context.Cause(ctx)
		} else if failures > r.plan.Job.MaxRetries || !passing(err) {
			return err
		}
		r.log.Warn("reading again", "table", t.Name().String(), "cause", err)
		if err := progress.Pause(ctx, min(time.Duration(failures*failures)*50*time.Millisecond, 2*time.Second)); err != nil {
			return err
		}
	}
	return nil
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
	finished, err = r.readRanges(ctx, t, team, time.Now().Add(roundTime))
	if err == nil && t.aligned {
		err = view.End(ctx, slices.Concat(readers(team, diff.Source), readers(team, diff.Target))...)
	}
	return finished, err
}

func readers(team []*worker, side diff.Side) []view.Reader {
	all := make([]view.Reader, len(team))
	for i, w := range team {
		all[i] = w.Readers[side]
	}
	return all
}

// readRanges has the team take ranges until there are none, or until the deadline unless it is zero.
func (r *run) readRanges(ctx context.Context, t *table, team []*worker, deadline time.Time) (int64, error) {
	if !r.borrowed {
		var stop func()
		ctx, stop = view.Watch(ctx, r.plan.Source, t.sources())
		defer stop()
	}
	var finished atomic.Int64
	watched := ctx
	group, ctx := errgroup.WithContext(ctx)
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

// take gives the worker its next range, passing over those that an earlier run found equal.
func (r *run) take(ctx context.Context, t *table, w *worker) (next task, found bool, err error) {
	t.queue.Lock()
	defer t.queue.Unlock()
	if len(t.again) > 0 {
		next, t.again = t.again[0], t.again[1:]
		if next.suspects == nil { // the table may have lost its alignment since
			next.last = t.aligned || t.settle <= 0
		}
		return next, true, nil
	}
	for !t.cursor.Done() {
		entry, known := r.journal.Earlier(t.fingerprint, t.cursor.Low())
		if !known {
			entry = journal.Entry{Table: t.fingerprint, Low: t.cursor.Low()}
			if entry.High, err = t.cursor.FindBound(ctx, w.Worker); err != nil {
				return next, false, fmt.Errorf("split %s into ranges: %w", t.Name(), err)
			}
			if err := r.journal.Write(entry); err != nil {
				return next, false, err
			}
		}
		next = task{Range: t.cursor.Advance(entry.High), last: t.aligned || t.settle <= 0}
		if entry.Equal == nil {
			t.open++
			return next, true, nil
		}
		t.counting.Lock()
		t.tally.Resumed += entry.Equal.SourceRows
		t.tally.addRange(next.Number, *entry.Equal, nil)
		t.counting.Unlock()
		r.rowsRead.Add(entry.Equal.SourceRows)
		r.checkDone(t)
	}
	return next, false, nil
}

// checkDone counts the table once its last range has a result. The queue is locked.
func (r *run) checkDone(t *table) {
	if t.complete() {
		r.tablesDone.Add(1)
	}
}

func (t *table) complete() bool { return t.cursor != nil && t.cursor.Done() && t.open == 0 }
