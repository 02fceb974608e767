package compare

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
)

const (
	// secondaryChunks is the size from which ranges are worth the lookups through a secondary index.
	secondaryChunks = 40
	leastRowBytes   = 100
	leastRangeRows  = 8
)

// Cursor cuts a table into ranges. Each begins where the one before ended, and
// the outer two are open, so they cover every row whatever the bounds are.
type Cursor struct {
	table *Table
	next  Range
	done  bool
	bytes int64 // that a range should hold at most
	// first and last are set if the key is dense integers; otherwise bounds are looked up.
	first, last *big.Int
	surveyed    bool
}

// Cursor starts at the table's first row. Ranges hold about a chunk of rows, and about that many bytes at most.
func (t *Table) Cursor(bytes int) *Cursor {
	c := t.Whole(bytes)
	if rows := c.next.rows; rows > c.chunk() || !c.next.fits {
		if o := t.findOrder(rows/secondaryChunks > c.chunk() || !t.equalRowsSuffice()); o != nil {
			c.next = Range{order: o, rows: c.rangeRows(), fits: true}
		}
	}
	return c
}

// Whole is a cursor that hands out the table as one range.
func (t *Table) Whole(bytes int) *Cursor {
	rows, size := t.Estimate()
	return &Cursor{table: t, bytes: int64(bytes), next: Range{rows: rows, fits: max(size, rows*leastRowBytes) <= int64(bytes)}}
}

func (c *Cursor) chunk() int64 { return int64(c.table.Pairs[0].Route.Snapshot.ChunkSize) }

// rangeRows sizes a range by the rows read so far. Until then it goes by the statistics, which lag behind a load.
func (c *Cursor) rangeRows() int64 {
	rows, size := c.table.Estimate()
	each := cmp.Or(c.table.rowBytes.Load(), max(leastRowBytes, size/max(rows, 1)))
	return max(1, min(c.chunk(), max(leastRangeRows, c.bytes/each)))
}

// Splits reports whether there may be several ranges.
func (c *Cursor) Splits() bool { return c.next.order != nil }

// Done reports whether every range has been handed out.
func (c *Cursor) Done() bool { return c.done }

// Low is where the next range begins.
func (c *Cursor) Low() Bound { return c.next.Low }

// Fingerprint changes with whatever decides which rows a range holds, and how they are compared.
func (c *Cursor) Fingerprint() string {
	t := c.table
	text := fmt.Sprint(t.Mode, t.Key, t.settings.Where, t.settings.Zone)
	if c.Splits() {
		text += fmt.Sprint(c.next.order.places)
	}
	for side, parts := range t.sides {
		for _, p := range parts {
			text += p.table.Name.SQL() + p.table.Create + t.selection(diff.Side(side), p, true)
		}
	}
	return fmt.Sprintf("%x", diff.Sum([]byte(text)))
}

// Advance returns the next range, which ends at this bound.
func (c *Cursor) Advance(high Bound) Range {
	r := c.next
	r.High = high
	c.next.Number, c.next.Low, c.done = r.Number+1, high, high == nil
	return r
}

// FindBound picks the end of the next range, on the larger side.
func (c *Cursor) FindBound(ctx context.Context, w *Worker) (Bound, error) {
	if !c.Splits() {
		return nil, nil
	}
	t := c.table
	c.next.rows = c.rangeRows()
	reader, p := w.Readers[diff.Target], t.targetPart()
	// Statistics of a table that was just filled are often low.
	if source := t.sides[diff.Source][0]; len(t.Pairs) == 1 && source.table.EstimatedRows*2 >= p.table.EstimatedRows {
		reader, p = w.Readers[diff.Source], source
	}
	if !c.surveyed {
		if err := c.survey(ctx, reader, p); err != nil {
			return nil, err
		}
	}
	if c.first == nil {
		return c.lookUp(ctx, reader, p)
	}
	high := new(big.Int).Set(c.first)
	if c.next.Low != nil {
		high.SetString(c.next.Low[0], 10)
	}
	if high.Add(high, big.NewInt(c.next.rows)).Cmp(c.last) > 0 {
		return nil, nil
	}
	return Bound{high.String()}, nil
}

// survey finds out whether bounds can be computed, which spares a pass over the index.
func (c *Cursor) survey(ctx context.Context, reader read.Reader, p *part) error {
	if places := c.next.order.places; len(places) == 1 && c.table.Columns[places[0]].Integer() {
		ends, err := read.All(ctx, reader, fmt.Sprintf("SELECT MIN(%[1]s),MAX(%[1]s) FROM %s", conn.Quote(p.defs[places[0]].Name), p.table.Name.SQL()))
		if err != nil {
			return err
		}
		first, hasFirst := new(big.Int).SetString(ends[0][0].Text(), 10)
		last, hasLast := new(big.Int).SetString(ends[0][1].Text(), 10)
		if rows, _ := c.table.Estimate(); hasFirst && hasLast {
			if span := new(big.Int).Sub(last, first); span.IsInt64() && span.Int64() >= rows/2 && span.Int64() <= rows*2 {
				c.first, c.last = first, last
			}
		}
	}
	c.surveyed = true
	return nil
}

// lookUp skips rows in the index. It starts above the low bound, so that it moves on past any number of equal keys.
func (c *Cursor) lookUp(ctx context.Context, reader read.Reader, p *part) (Bound, error) {
	o := c.next.order
	var names, reads, conditions []string
	for _, at := range o.places {
		name := conn.Quote(p.defs[at].Name)
		names, reads = append(names, name), append(reads, c.table.Columns[at].Select(p.defs[at]))
		conditions = append(conditions, name+" IS NOT NULL")
	}
	if c.next.Low != nil {
		conditions = append(conditions, o.beyond(p, c.next.Low, ">", ">"))
	}
	found, err := read.All(ctx, reader, fmt.Sprintf("SELECT %s FROM %s FORCE INDEX (%s) WHERE %s ORDER BY %s LIMIT %d,1",
		strings.Join(reads, ","), p.table.Name.SQL(), conn.Quote(o.index[p]), strings.Join(conditions, " AND "), strings.Join(names, ","), c.next.rows-1))
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return c.bound(found[0]), nil
}

// bound spells the cells. It is nil, which makes the range the last one, if they are no step forward.
func (c *Cursor) bound(cells []row.Cell) Bound {
	bound := make(Bound, len(cells))
	for i, cell := range cells {
		bound[i] = c.table.Columns[c.next.order.places[i]].Bound(cell)
	}
	if slices.Equal(bound, c.next.Low) {
		return nil
	}
	return bound
}
