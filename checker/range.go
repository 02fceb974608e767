package checker

import (
	"context"
	"time"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/journal"
	"github.com/rowtally/rowtally/checker/result"
)

// Once a run's samples hold this many cells, further tables keep only a few.
const (
	maxSampledCells = 200_000
	fewSamples      = 3
)

// readRange compares one range, and either records its result or leaves it to settle.
func (r *run) readRange(ctx context.Context, t *table, w *worker, next task) error {
	method := compare.Method{Pushdown: r.options.Pushdown}
	if next.suspects != nil {
		method.Keys = next.suspects.watched
	}
	read, err := w.Compare(ctx, t.Table, next.Range, method)
	if err != nil {
		t.queue.Lock()
		defer t.queue.Unlock()
		t.again = append(t.again, next)
		return err
	}
	if next.last {
		return r.record(t, next, read)
	}
	if next.suspects == nil {
		next.suspects = &suspects{room: &r.suspects}
	}
	if err := next.suspects.observe(read, time.Now()); err != nil {
		return err
	}
	if next.suspects.cleared() {
		return r.closeRange(t, next, next.suspects.counts, nil)
	}
	t.queue.Lock()
	defer t.queue.Unlock()
	t.unsettled = append(t.unsettled, next)
	return nil
}

func rowCounts(read *compare.Comparison) result.Counts {
	return result.Counts{SourceRows: read.Rows[diff.Source], TargetRows: read.Rows[diff.Target]}
}

// record counts the differences of a range.
func (r *run) record(t *table, done task, read *compare.Comparison) error {
	counts, stillSince := rowCounts(read), time.Now().Add(-t.settle/2)
	var strip []int64
	err := read.Each(func(group *diff.Group) error {
		counts.Hidden += group.Hidden
		moving := done.suspects != nil && done.suspects.moving(group, stillSince)
		for _, d := range group.Differences {
			if strip == nil {
				strip = make([]int64, result.StripCells)
			}
			at := place{done.Number, read.Depth(d)}
			strip[int(at.depth*result.StripCells)] += d.Rows()
			if count(&counts, d, moving); !moving {
				r.differences.Add(d.Rows())
			}
			if err := r.keep(t, read, d, sample{place: at, moving: moving}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if done.suspects != nil {
		counts.Hidden = done.suspects.counts.Hidden // only the first reading saw every key
		counts.Moving += done.suspects.vanished()
	}
	return r.closeRange(t, done, counts, strip)
}

func count(counts *result.Counts, d diff.Difference, moving bool) {
	switch {
	case moving:
		counts.Moving += d.Rows()
	case d.Kind == result.Missing:
		counts.Missing += d.Rows()
	case d.Kind == result.Extra:
		counts.Extra += d.Rows()
	case d.Kind == result.Changed:
		counts.Changed += d.Rows()
	default:
		counts.Duplicated += d.Rows()
	}
}

// keep fetches the rows of a difference if it is among the first, or is to be mended.
func (r *run) keep(t *table, read *compare.Comparison, d diff.Difference, s sample) error {
	t.counting.Lock()
	defer t.counting.Unlock()
	limit := r.options.Samples
	if r.sampledCells.Load() > maxSampledCells {
		limit = max(min(limit, fewSamples), len(t.tally.samples))
	}
	at, wanted := t.tally.placeSample(s, limit)
	mend := r.mend != nil && !s.moving
	if !wanted && !mend {
		return nil
	}
	rows, err := read.Load(d)
	if err != nil {
		return err
	}
	if wanted {
		s.shown = t.Sample(rows)
		s.shown.Moving = s.moving
		if len(t.tally.samples) < limit {
			r.sampledCells.Add(int64(2 * len(t.Columns)))
		}
		t.tally.addSample(at, s, limit)
	}
	if mend {
		return r.mend(t, rows)
	}
	return nil
}

func (r *run) closeRange(t *table, done task, counts result.Counts, strip []int64) error {
	t.counting.Lock()
	t.tally.addRange(done.Number, counts, strip)
	t.counting.Unlock()
	t.queue.Lock()
	t.open--
	r.checkDone(t)
	t.queue.Unlock()
	if counts.Differences()+counts.Moving > 0 {
		return nil
	}
	return r.journal.Write(journal.Entry{Table: t.fingerprint, Low: done.Low, High: done.High, Equal: &counts})
}
