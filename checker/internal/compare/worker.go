package compare

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
)

// Worker compares one range at a time, reusing its memory.
type Worker struct {
	// Readers, by side, must be set before a comparison.
	Readers [2]read.Reader
	// Pace is told of the source rows read, and may wait.
	Pace func(ctx context.Context, rows int) error

	memory   int
	sketches [2]diff.Sketch
	kept     [2]recording
	sorting  sync.Mutex
	sorter   *diff.Sorter
}

// NewWorker makes a worker that uses about this many bytes, and a few times the largest row.
func NewWorker(memory int) *Worker {
	return &Worker{memory: memory, sorter: diff.NewSorter(memory / 2)}
}

// RangeBytes is the most that a range should hold for a worker to name its differences without a second scan.
func RangeBytes(memory int) int { return memory / 5 }

// Method says how to compare a range.
type Method struct {
	Pushdown bool
	// Keys, if set, selects the keys to visit, whether they agree or not.
	Keys func(diff.Hash) bool
}

// Comparison is a range that has been read. It is valid until the worker's next one.
type Comparison struct {
	// Rows counts the range's rows on each side.
	Rows    [2]int64
	scanned [2]int64 // those that the servers sent
	table   *Table
	sorter  *diff.Sorter
}

// Depth says how far into the range a difference lies, from 0 to below 1.
func (c *Comparison) Depth(d diff.Difference) float64 {
	if d.Source.Found() {
		return float64(d.Source.Ordinal) / float64(c.scanned[diff.Source])
	}
	return float64(d.Target.Ordinal) / float64(c.scanned[diff.Target])
}

// Each visits the keys that may differ. It reads from no server.
func (c *Comparison) Each(visit func(*diff.Group) error) error {
	return c.sorter.Classify(c.table.Mode, visit)
}

// Release removes the worker's temporary files.
func (w *Worker) Release() error { return w.sorter.Reset() }

// Compare reads a range from both sides.
func (w *Worker) Compare(ctx context.Context, t *Table, r Range, method Method) (*Comparison, error) {
	if err := errors.Join(w.sorter.Reset(), w.Pace(ctx, 0)); err != nil {
		return nil, err
	}
	s := &scan{Worker: w, Comparison: &Comparison{table: t, sorter: w.sorter}, bounds: r, keys: method.Keys}
	var err error
	switch {
	case method.Keys != nil:
		err = s.sortAll(ctx)
	case method.Pushdown && t.equalRowsSuffice() && !slices.ContainsFunc(t.sides[diff.Source], func(p *part) bool { return p.shifts }):
		err = s.pushDown(ctx)
	default:
		err = s.stream(ctx)
	}
	return s.Comparison, err
}
