package checker

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/engine/view"
)

// memory is what all workers together keep. The garbage collector may take as much again.
const memory = 48 << 20

// worker compares ranges over its own two connections.
type worker struct {
	*compare.Worker
	locker *view.Locker
}

func (r *run) workerMemory() int { return max(1<<20, memory/max(1, r.plan.Job.Threads)) }

// rangeBytes is the most that one range should hold.
func (r *run) rangeBytes() int { return compare.RangeBytes(r.workerMemory()) }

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

// connectEarly connects a worker for each of so many tables. A borrowed pool may have no connection to spare yet.
func (r *run) connectEarly(ctx context.Context, tables int) error {
	if r.borrowed {
		return nil
	}
	all := make([]*worker, cap(r.idle))
	for i := range all {
		all[i] = <-r.idle
	}
	defer r.release(all)
	if err := r.connect(ctx, all[:min(tables, len(all))]); !passing(err) {
		return err
	}
	return nil // the worker tries again when it is used
}

func (r *run) release(team []*worker) {
	for _, w := range team {
		r.idle <- w
	}
}

func (r *run) connect(ctx context.Context, team []*worker) error {
	var group errgroup.Group
	for _, w := range team {
		for _, side := range diff.Sides {
			if w.Readers[side] != nil {
				continue
			}
			group.Go(func() (err error) {
				if r.borrowed {
					w.Readers[side], err = read.Borrow(ctx, r.db(side).DB)
				} else {
					w.Readers[side], err = read.Dial(ctx, r.db(side))
				}
				if err == nil && r.throttle.Limited() && !r.borrowed {
					err = w.Readers[side].Exec(ctx, view.AllowPauses)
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

func readers(team []*worker, side diff.Side) []view.Reader {
	all := make([]view.Reader, len(team))
	for i, w := range team {
		all[i] = w.Readers[side]
	}
	return all
}
