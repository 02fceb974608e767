package syncer

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/status"
)

const observeInterval = 250 * time.Millisecond

// board holds what the run tells its observer.
type board struct {
	observe func(status.Report)
	changed chan struct{}
	began   time.Time
	commits atomic.Int64 // of progress that a retry would not repeat

	mu      sync.Mutex
	phase   status.Phase
	tables  map[int64]*status.Table
	at      position.Position
	lag     time.Duration
	retries int
}

func newBoard(observe func(status.Report)) *board {
	return &board{observe: observe, changed: make(chan struct{}, 1), began: time.Now(), phase: status.Starting, tables: map[int64]*status.Table{}}
}

// start calls the observer on a timer and at each change of phase, until stop.
func (b *board) start() (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for b.observe != nil {
			select {
			case <-quit:
				b.observe(b.report())
				return
			case <-b.changed:
			case <-time.After(observeInterval):
			}
			b.observe(b.report())
		}
	}()
	return func() {
		b.enter(status.Stopped)
		close(quit)
		<-done
	}
}

func (b *board) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func (b *board) enter(phase status.Phase) {
	b.update(func() {
		if b.phase != phase {
			b.phase = phase
			select {
			case b.changed <- struct{}{}:
			default:
			}
		}
	})
}

func (b *board) retrying() {
	b.update(func() { b.retries++ })
	b.enter(status.Retrying)
}

func (b *board) advance(at position.Position, lag time.Duration) {
	b.commits.Add(1)
	b.update(func() { b.at, b.lag = at, lag })
}

// show publishes a table as it now stands, and adds to what the run has done to it.
func (b *board) show(t *table, copied, changes int64) {
	b.update(func() {
		shown := b.tables[t.id]
		if shown == nil {
			shown = &status.Table{Source: t.Source, Target: t.Target}
			b.tables[t.id] = shown
		}
		shown.Phase, shown.Position, shown.FullCopy, shown.Rows, shown.Running = t.Phase, t.Position, t.FullCopy, t.Rows, t.Run != 0
		if t.plan != nil {
			shown.EstimatedRows = t.plan.Source.EstimatedRows
		}
		shown.Copied += copied
		shown.Changes += changes
	})
}

func (b *board) report() (r status.Report) {
	b.update(func() {
		r = status.Report{Phase: b.phase, Source: b.at, Retries: b.retries, Elapsed: time.Since(b.began)}
		for _, shown := range b.tables {
			t := *shown
			if t.Running && t.Phase != status.Pending && b.at.Covers(t.Position) {
				t.Position, t.Lag = b.at, b.lag
			}
			t.Running = t.Running && b.phase != status.Stopped
			r.Tables = append(r.Tables, t)
		}
	})
	slices.SortFunc(r.Tables, func(a, b status.Table) int { return cmp.Or(a.Source.Compare(b.Source), a.Target.Compare(b.Target)) })
	return r
}
