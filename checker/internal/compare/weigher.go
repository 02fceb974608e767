package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
)

// A batch of keys to weigh ends at either limit.
const (
	weighTexts = 500
	weighBytes = 256 << 10
)

// weigher has the target weigh the source's keys, under a collation that the source does not know.
type weigher struct {
	table  *Table
	target read.Reader
	next   func(row.Row, diff.Hash) error

	heads   []row.Row // rows without their texts
	hashes  []diff.Hash
	weights []string
	bytes   int
}

func (w *weigher) add(ctx context.Context, r row.Row, hash diff.Hash) error {
	t := w.table
	head, texts := r.Cut(len(t.Columns) + len(t.Carried[diff.Source]))
	w.heads, w.hashes, w.bytes = append(w.heads, slices.Clone(head)), append(w.hashes, hash), w.bytes+len(r)
	for _, at := range t.Key {
		if column := t.Columns[at]; column.Collated() {
			var text row.Cell
			literal := "NULL"
			if text, texts = texts.Next(); text.Kind != row.Null {
				literal = conn.Text(text.Text())
			}
			w.weights = append(w.weights, column.Weight(literal)+" w")
		}
	}
	if len(w.weights) < weighTexts && w.bytes < weighBytes {
		return nil
	}
	return w.flush(ctx)
}

func (w *weigher) flush(ctx context.Context) error {
	if len(w.heads) == 0 {
		return nil
	}
	err := w.target.Scan(ctx, "SELECT "+strings.Join(w.weights, ","), func(weights row.Row) error {
		for i, head := range w.heads {
			var own row.Row
			own, weights = weights.Cut(w.table.weighed)
			if err := w.next(append(head, own...), w.hashes[i]); err != nil {
				return err
			}
		}
		return nil
	})
	w.heads, w.hashes, w.weights, w.bytes = w.heads[:0], w.hashes[:0], w.weights[:0], 0
	if err != nil {
		return fmt.Errorf("weigh its keys on the target: %w", err)
	}
	return nil
}
