package syncer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/snapshot"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
	"github.com/rowtally/rowtally/engine/view"
)

// round opens views of a group at one position and copies from them. Where it cannot go on, it leaves the rest to a later round.
func (a *attempt) round(ctx context.Context, group []*table, crew []*worker, length time.Duration) error {
	if err := errors.Join(a.throttle.Wait(ctx, 0), a.connect(ctx, crew)); err != nil {
		return err
	}
	var names []schema.Name
	for _, t := range group {
		if !slices.Contains(names, t.Source) {
			names = append(names, t.Source)
		}
	}
	readers := make([]view.Reader, len(crew))
	for i, w := range crew {
		readers[i] = w.Reader
	}
	r := round{attempt: a, group: group, crew: crew, reading: ctx}
	var err error
	if locker := crew[0].locker; group[0].plan.Source.Transactional() {
		if r.at, err = locker.Open(ctx, names, readers...); err == nil {
			err = r.watched(ctx, names, length)
		}
	} else if r.at, err = locker.Pin(ctx, names, readers...); err == nil {
		r.check = locker.Check
		err = errors.Join(r.copy(ctx, length), locker.Unlock(ctx))
	}
	if err == nil && view.End(ctx, readers...) == nil {
		return nil
	}
	for _, w := range crew {
		w.leaveSource()
	}
	return a.excuse(ctx, group, r.at, err)
}

// excuse returns nil for the ways in which a round may end early.
func (a *attempt) excuse(ctx context.Context, group []*table, at position.Position, err error) error {
	switch {
	case errors.Is(err, view.ErrYield):
		a.log.Info("pausing the copy", "since", err.Error())
		return nil
	case errors.Is(err, apply.ErrAgain):
		return nil
	case conn.Missing(err) && at.IsZero():
		// Dropped or renamed since it was planned. The binlog says which, unless it has said all that it will.
		if t := group[0]; len(group) == 1 && t.Phase == status.Copying && t.missed {
			return a.recopy(t, "its source table vanished")
		}
		for _, t := range group {
			if t.missed = true; t.Phase == status.Pending {
				t.plan = nil
			}
		}
		return progress.Pause(ctx, 10*time.Millisecond)
	}
	return err
}

// round is the views of one group of tables.
type round struct {
	*attempt
	group   []*table
	crew    []*worker
	at      position.Position
	reading context.Context // ends when the views must yield
	check   func(context.Context) error
}

func (r *round) watched(ctx context.Context, names []schema.Name, length time.Duration) error {
	var stop func()
	r.reading, stop = view.Watch(ctx, r.plan.Source, names)
	defer stop()
	for _, w := range r.crew {
		defer context.AfterFunc(r.reading, w.Reader.Close)() // an idle reader holds the table too
	}
	err := r.copy(ctx, length)
	if r.reading.Err() != nil && (err == nil || errors.Is(err, context.Canceled)) {
		return context.Cause(r.reading)
	}
	return err
}

func (r *round) copy(ctx context.Context, length time.Duration) error {
	if slices.ContainsFunc(r.group, (*table).subscribed) {
		if same, err := r.rollForward(ctx, r.at); err != nil || !same {
			return err
		}
	}
	pending := where(r.group, func(t *table) bool { return t.Phase == status.Pending })
	for _, t := range pending {
		if same, err := t.plan.Source.Unchanged(ctx, r.plan.Source); err != nil || !same {
			t.plan = nil
			return err
		}
	}
	for _, t := range pending {
		if err := r.begin(ctx, r.crew[0].Writer, t, r.at); err != nil {
			return err
		}
	}
	deadline := time.Now().Add(length)
	if slices.ContainsFunc(r.group, func(t *table) bool { return t.OneRound }) {
		deadline = time.Time{}
	}
	left := where(r.group, unfinished)
	alone := func(t *table) bool { return small(t) && !r.merged(t) && len(left) > 1 }
	err := share(r.crew, where(left, alone), func(w *worker, t *table) error { return r.copyTable(ctx, t, []*worker{w}, deadline) })
	for i, t := range where(left, func(t *table) bool { return !alone(t) }) {
		if err == nil && (i == 0 || deadline.IsZero() || time.Now().Before(deadline)) {
			err = r.copyTable(ctx, t, r.crew, deadline)
		}
	}
	return err
}

func (r *round) copyTable(ctx context.Context, t *table, crew []*worker, deadline time.Time) error {
	writer, err := r.writerOf(t)
	if err != nil {
		return err
	}
	workers := make([]snapshot.Worker, len(crew))
	for i, w := range crew {
		workers[i] = w.Worker
	}
	// after is the table's progress once a chunk has committed.
	after := func(finished progress.Range) *progress.Pair {
		next := *t.Pair
		if finished.High == nil {
			if next.Phase, next.OneRound = status.Following, false; len(t.Deferred) > 0 || t.Shadow != "" {
				next.Phase = status.Indexing
			}
		}
		return &next
	}
	c := snapshot.Copy{
		Table: writer, Key: t.key, ChunkSize: r.chunkSize(t), Done: t.done, Deadline: deadline,
		Run: r.run, Target: r.plan.Target.Server, Throttle: r.throttle, Check: r.check,
		Record: func(finished progress.Range, rows int64) []string {
			statements := []string{r.store.AddRange(t.Pair, finished, rows)}
			if finished.Low == nil || finished.High == nil {
				statements = append(statements, r.store.Save(after(finished)))
			}
			return statements
		},
		Committed: func(finished progress.Range, rows int64) {
			next := after(finished)
			t.Phase, t.OneRound, t.Rows, t.done = next.Phase, next.OneRound, t.Rows+rows, finished.High
			r.board.commits.Add(1)
			r.board.show(t, rows, 0)
		},
	}
	if err = c.Do(ctx, r.reading, workers); err == nil && !unfinished(t) {
		r.log.Debug("copied", "table", t.Source.String(), "rows", t.Rows)
	}
	return err
}

func (a *attempt) chunkSize(t *table) int {
	size, source := t.route.Snapshot.ChunkSize, t.plan.Source
	if source.DataBytes > chunkBytes {
		size = min(size, max(1, int(source.EstimatedRows*chunkBytes/source.DataBytes)))
	}
	if rate := a.job.Limits.RowsPerSecond; rate > 0 {
		size = min(size, max(1, rate/a.job.Threads))
	}
	return size
}
