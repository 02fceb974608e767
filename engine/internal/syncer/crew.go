package syncer

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/internal/snapshot"
	"github.com/rowtally/rowtally/engine/view"
)

// worker is one thread of a copy. Its sessions are opened when it is first used.
type worker struct {
	snapshot.Worker
	locker *view.Locker
}

// hire returns up to that many workers.
func (a *attempt) hire(n int) []*worker {
	for n = min(n, a.job.Threads); len(a.crew) < n; {
		a.crew = append(a.crew, &worker{locker: view.NewLocker(a.plan.Source)})
	}
	return a.crew[:n]
}

func (a *attempt) dismiss() {
	for _, w := range a.crew {
		w.leaveSource()
		if w.Writer != nil {
			w.Writer.Close()
		}
	}
	a.crew = nil
}

// leaveSource ends the worker's views and locks at once.
func (w *worker) leaveSource() {
	w.locker.Close()
	if w.Reader != nil {
		w.Reader.Close()
		w.Reader = nil
	}
}

func (a *attempt) connectWriter(ctx context.Context, w *worker) (err error) {
	if w.Writer != nil {
		return nil
	}
	if w.Writer, err = a.store.Connect(ctx); err == nil {
		_, err = ddl.PreferExplicit(ctx, w.Writer, a.plan.Target.Server)
	}
	return err
}

func (a *attempt) connectReader(ctx context.Context, w *worker) (err error) {
	if w.Reader != nil {
		return nil
	}
	if w.Reader, err = a.plan.Source.Session(ctx); err != nil {
		return err
	}
	if err := w.Reader.Lease(ctx, view.Lease); err != nil {
		return err
	}
	if a.throttle.Limited() {
		// A throttled reader can leave the server's socket full for long.
		if err := w.Reader.Exec(ctx, "SET net_write_timeout=600"); err != nil {
			return err
		}
	}
	return view.Prepare(ctx, w.Reader)
}

func (a *attempt) connect(ctx context.Context, crew []*worker) error {
	var group errgroup.Group
	for _, w := range crew {
		group.Go(func() error { return a.connectReader(ctx, w) })
		group.Go(func() error { return a.connectWriter(ctx, w) })
	}
	return group.Wait()
}

// share gives each item to the next free worker. After a failure, the others end the item in hand.
func share[T any](crew []*worker, items []T, do func(*worker, T) error) error {
	next := make(chan T, len(items))
	for _, item := range items {
		next <- item
	}
	close(next)
	group, failed := errgroup.WithContext(context.Background())
	for _, w := range crew {
		group.Go(func() error {
			for item := range next {
				if err := do(w, item); err != nil || failed.Err() != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
