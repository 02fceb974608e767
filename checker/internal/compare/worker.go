package compare

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/checker/result"
)

// paceRows is how many source rows are read between two calls of [Worker.Pace].
const paceRows = 1000

// textRows is the size up to which a range costs less as text than a round trip to prepare its query.
const textRows = 1000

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

// scan is the work on one range.
type scan struct {
	*Worker
	*Comparison
	bounds Range
	keys   func(diff.Hash) bool
	// only, if set, gives a further condition on the rows of a table.
	only func(*part) string
}

// stream sketches both sides, and sorts the rows of the buckets that differ.
func (s *scan) stream(ctx context.Context) error {
	t := s.table
	if t.Mode == result.Upsert && !t.SourceKeyIsUnique() {
		return s.sortAll(ctx)
	}
	err := s.both(ctx, func(ctx context.Context, side diff.Side) error {
		s.sketches[side] = s.sketches[side].Reset(s.bounds.rows)
		sketch, kept := s.sketches[side], &s.kept[side]
		kept.reset(s.memory / 4)
		return s.rows(ctx, side, false, func(r row.Row, hash diff.Hash) error {
			sketch.Add(hash)
			kept.add(r, hash)
			return nil
		})
	})
	switch {
	case err != nil || slices.Equal(s.sketches[0], s.sketches[1]):
		return err
	case t.Mode == result.Upsert:
		return s.sortAll(ctx)
	}
	differs := func(hash diff.Hash) bool { return s.sketches[0].Differs(s.sketches[1], hash) }
	return s.both(ctx, func(ctx context.Context, side diff.Side) error {
		if s.kept[side].overflowed {
			return s.rows(ctx, side, false, s.sort(side, differs))
		}
		return s.kept[side].replay(s.sort(side, differs))
	})
}

func (s *scan) sortAll(ctx context.Context) error {
	all := func(diff.Hash) bool { return true }
	if !s.table.weighOnTarget {
		return s.both(ctx, func(ctx context.Context, side diff.Side) error { return s.rows(ctx, side, true, s.sort(side, all)) })
	}
	if err := s.rows(ctx, diff.Target, true, s.sort(diff.Target, all)); err != nil {
		return err
	}
	scale := weigher{table: s.table, target: s.Readers[diff.Target], next: s.sort(diff.Source, all)}
	err := s.rows(ctx, diff.Source, true, func(r row.Row, hash diff.Hash) error { return scale.add(ctx, r, hash) })
	if err != nil {
		return err
	}
	return scale.flush(ctx)
}

// sort returns a function that gives a side's wanted rows to the sorter.
func (s *scan) sort(side diff.Side, wanted func(diff.Hash) bool) func(row.Row, diff.Hash) error {
	h, ordinal := s.table.hasher(), int64(-1)
	return func(r row.Row, hash diff.Hash) error {
		if ordinal++; !wanted(hash) {
			return nil
		}
		key := h.key(r, hash)
		if s.keys != nil && !s.keys(key) {
			return nil
		}
		s.sorting.Lock()
		defer s.sorting.Unlock()
		return s.Worker.sorter.Add(side, ordinal, key, hash, r)
	}
}

func (s *scan) both(ctx context.Context, work func(context.Context, diff.Side) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, side := range diff.Sides {
		group.Go(func() error { return work(ctx, side) })
	}
	return group.Wait()
}

// rows reads one side of the range.
func (s *scan) rows(ctx context.Context, side diff.Side, weights bool, each func(row.Row, diff.Hash) error) error {
	t := s.table
	h, columns, count := t.hasher(), t.read(side), int64(0)
	whole := len(t.Columns) > 0 && len(t.Carried[side]) == 0 && (!weights || t.weighed == 0)
	scanRows := s.Readers[side].Scan
	if s.bounds.rows <= textRows && !slices.ContainsFunc(columns, (*value.Column).Floats) {
		scanRows = s.Readers[side].ScanFew
	}
	var shifted row.Row
	var bytes int64
	for _, p := range t.sides[side] {
		var only []string
		if s.only != nil {
			only = append(only, s.only(p))
		}
		t.queries[side].Add(1)
		err := scanRows(ctx, "SELECT "+t.selection(side, p, weights)+t.from(p, s.bounds, only...), func(r row.Row) error {
			if count++; side == diff.Source && count%paceRows == 0 {
				if err := s.Pace(ctx, paceRows); err != nil {
					return err
				}
			}
			if p.shifts {
				shifted = shift(shifted[:0], r, p, columns)
				r = shifted
			}
			bytes += int64(recordHeader + len(r))
			return each(r, h.row(r, whole))
		})
		if err != nil {
			return readError(side, p, err)
		}
	}
	s.Rows[side], s.scanned[side] = count, count
	if count > 0 {
		t.rowBytes.Store(bytes / count)
	}
	if side == diff.Source {
		return s.Pace(ctx, int(count%paceRows))
	}
	return nil
}

func readError(side diff.Side, p *part, err error) error {
	return fmt.Errorf("read %s on the %s: %w", p.table.Name, side, err)
}

// recording keeps a side's rows for as long as they fit.
type recording struct {
	data       []byte
	limit      int
	overflowed bool
}

const recordHeader = 20

func (k *recording) reset(limit int) { *k = recording{data: k.data[:0], limit: limit} }

func (k *recording) add(r row.Row, hash diff.Hash) {
	size := len(k.data) + recordHeader + len(r)
	if k.overflowed = k.overflowed || size > k.limit; k.overflowed {
		return
	}
	if size > cap(k.data) {
		k.data = append(make([]byte, 0, min(k.limit, 8*size)), k.data...)
	}
	k.data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(k.data, hash.Hi), hash.Lo)
	k.data = append(binary.LittleEndian.AppendUint32(k.data, uint32(len(r))), r...)
}

func (k *recording) replay(each func(row.Row, diff.Hash) error) error {
	for data := k.data; len(data) > 0; {
		end := recordHeader + int(binary.LittleEndian.Uint32(data[16:]))
		if err := each(data[recordHeader:end], diff.Hash{Hi: binary.LittleEndian.Uint64(data), Lo: binary.LittleEndian.Uint64(data[8:])}); err != nil {
			return err
		}
		data = data[end:]
	}
	return nil
}
