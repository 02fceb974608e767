package compare

import (
	"context"
	"slices"
	"strconv"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/value"
)

// HidesLabels reports whether rows could tell more about the members of an ENUM or SET than is known.
func (t *Table) HidesLabels() bool {
	for place := range t.parts() {
		if slices.ContainsFunc(t.Columns, func(c *value.Column) bool { return c.SelectMembers(place) != "" }) {
			return true
		}
	}
	return false
}

// LearnLabels reads the cursor's ranges until the table hides no more labels. Pace is told of the source rows read.
func (w *Worker) LearnLabels(ctx context.Context, c *Cursor, pace func(ctx context.Context, rows int) error) error {
	for t := c.table; !c.Done() && t.HidesLabels(); {
		high, err := c.FindBound(ctx, w)
		if err != nil {
			return err
		}
		rows, err := w.learnLabels(ctx, t, c.Advance(high))
		if err != nil {
			return err
		}
		if err := pace(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

func (w *Worker) learnLabels(ctx context.Context, t *Table, r Range) (sourceRows int, err error) {
	for place, p := range t.parts() {
		side := diff.Source
		if p == t.targetPart() {
			side = diff.Target
		}
		for _, column := range t.Columns {
			members := column.SelectMembers(place)
			if members == "" {
				continue
			}
			values, err := read.All(ctx, w.Readers[side], "SELECT "+members+",COUNT(*)"+t.from(p, r)+" GROUP BY 1,2")
			if err != nil {
				return 0, readError(side, p, err)
			}
			column.LearnMembers(place, values)
			for i := 0; side == diff.Source && i < len(values); i++ {
				count, _ := strconv.Atoi(values[i][2].Text())
				sourceRows += count
			}
		}
	}
	return sourceRows, nil
}
