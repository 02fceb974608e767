package compare

import (
	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/result"
)

// Rows is a difference with the cells of both sides; a side that lacks the row is nil.
type Rows struct {
	diff.Difference
	Source, Target []row.Cell
	// Changed lists the places in [Table.Columns] that differ in a changed row.
	Changed []int
}

// Load fetches the rows of a difference.
func (c *Comparison) Load(d diff.Difference) (rows Rows, err error) {
	rows.Difference = d
	if rows.Source, err = c.cells(d.Source); err != nil {
		return rows, err
	}
	if rows.Target, err = c.cells(d.Target); err != nil || d.Kind != result.Changed {
		return rows, err
	}
	for i, column := range c.table.Columns {
		if !column.Same(rows.Source[i], rows.Target[i]) {
			rows.Changed = append(rows.Changed, i)
		}
	}
	return rows, nil
}

func (c *Comparison) cells(ref diff.Ref) ([]row.Cell, error) {
	r, err := c.sorter.Row(ref)
	if err != nil || !ref.Found() {
		return nil, err
	}
	return r.Cells(nil), nil
}

// Sample spells a difference for people.
func (t *Table) Sample(rows Rows) result.Difference {
	sample := result.Difference{
		Kind: rows.Kind, SourceCount: rows.SourceCount, TargetCount: rows.TargetCount,
		Source: t.show(rows.Source, rows.Target), Target: t.show(rows.Target, rows.Source),
	}
	named := sample.Source
	if named == nil {
		named = sample.Target
	}
	for _, at := range t.Key {
		sample.Key = append(sample.Key, named[at])
	}
	for _, at := range rows.Changed {
		sample.Columns = append(sample.Columns, t.Columns[at].Target.Name)
	}
	return sample
}

func (t *Table) show(cells, others []row.Cell) []result.Value {
	if cells == nil {
		return nil
	}
	if others == nil {
		others = cells
	}
	values := make([]result.Value, len(t.Columns))
	for i, column := range t.Columns {
		values[i] = column.Show(cells[i], others[i])
	}
	return values
}

// Describe fills in what a result says of the table before any row is read.
func (t *Table) Describe() result.Table {
	described := result.Table{Target: t.Name().String(), Mode: t.Mode, Verdict: result.Inconclusive, Reason: t.Unreadable}
	for _, pair := range t.Pairs {
		described.Sources = append(described.Sources, pair.Source.Name.String())
	}
	for _, column := range t.Columns {
		described.Columns = append(described.Columns, column.Target.Name)
	}
	for _, at := range t.Key {
		described.Key = append(described.Key, described.Columns[at])
	}
	return described
}
