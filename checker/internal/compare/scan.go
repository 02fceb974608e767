package compare

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/checker/result"
)

// paceRows is how many source rows are read between two calls of [Worker.Pace].
const paceRows = 1000

// textRows is the size up to which a range costs less as text than a round trip to prepare its query.
const textRows = 1000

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
