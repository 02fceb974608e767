package checker

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/journal"
)

// task is one reading of a range.
type task struct {
	compare.Range
	// suspects is nil the first time.
	suspects *suspects
	// last says that what still differs is the result.
	last bool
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
