package checker

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/journal"
	"github.com/rowtally/rowtally/checker/internal/mend"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
	"github.com/rowtally/rowtally/engine/schema"
)

// table is a table under comparison.
type table struct {
	*compare.Table
	triggers    []schemadiff.Object // of the target
	fingerprint string
	// aligned says that both sides are read at one position of a running sync.
	aligned bool
	// oneView says that the table is one range, and that each reading of it sees one state of each side.
	oneView bool
	// parted says that --where may select some rows of an upsert key and not others.
	parted  bool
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

func (t *table) names(side diff.Side) []schema.Name {
	if side == diff.Target {
		return []schema.Name{t.Name()}
	}
	names := make([]schema.Name, len(t.Pairs))
	for i, pair := range t.Pairs {
		names[i] = pair.Source.Name
	}
	return names
}

// waiting reports whether some range is ready to be read. No worker may be on the table.
func (t *table) waiting() bool { return t.cursor != nil && (len(t.again) > 0 || !t.cursor.Done()) }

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
