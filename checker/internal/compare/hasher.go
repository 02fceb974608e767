package compare

import (
	"slices"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
)

// hasher turns rows into hashes.
type hasher struct {
	table   *Table
	plain   bool // rows are hashed as they are read
	scratch row.Row
	cells   []row.Cell
}

func (t *Table) hasher() hasher {
	return hasher{table: t, plain: !slices.ContainsFunc(t.Columns, func(c *value.Column) bool { return !c.Plain() })}
}

// row hashes the compared columns by their meaning. Whole says that the row holds nothing else.
func (h *hasher) row(r row.Row, whole bool) diff.Hash {
	if h.plain {
		if !whole {
			r, _ = r.Cut(len(h.table.Columns))
		}
		return diff.Sum(r)
	}
	h.scratch = h.scratch[:0]
	for _, column := range h.table.Columns {
		var cell row.Cell
		cell, r = r.Next()
		h.scratch = column.AppendMeaning(h.scratch, cell)
	}
	return diff.Sum(h.scratch)
}

// key hashes what names the row: in a keyless mirror, all of it.
func (h *hasher) key(r row.Row, hash diff.Hash) diff.Hash {
	t := h.table
	if len(t.Key) == 0 {
		return hash
	}
	h.cells, h.scratch = r.Cells(h.cells[:0]), h.scratch[:0]
	weights := h.cells[len(h.cells)-t.weighed:]
	for _, at := range t.Key {
		if len(weights) > 0 && t.Columns[at].Collated() {
			h.scratch, weights = h.scratch.Append(weights[0].Kind, weights[0].Data), weights[1:]
		} else {
			h.scratch = t.Columns[at].AppendKey(h.scratch, h.cells[at])
		}
	}
	return diff.Sum(h.scratch)
}
