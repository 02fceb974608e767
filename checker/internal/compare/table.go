package compare

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// Settings apply to every table of a run.
type Settings struct {
	value.Settings
	Where string
	// Ignored reports whether the user leaves a column out.
	Ignored func(*plan.Pair, plan.Link) bool
	// Source is the source server, which may not know the target's collations.
	Source conn.Server
	// Carry reads the columns that are not compared as well, for a repair to write.
	Carry bool
}

// Table is one target table with its sources. A row that is read holds the
// compared columns, then the carried ones, then a weight for each collated key column.
type Table struct {
	Pairs   []*plan.Pair
	Target  *schema.Table
	Mode    result.Mode
	Columns []*value.Column
	// Carried lists, for each side, the columns that are read but not compared.
	Carried [2][]*value.Column
	// Key lists the places in Columns that name a row.
	Key     []int
	LeftOut []result.Omission
	// Unreadable says why no row can be compared, or is empty.
	Unreadable string

	sides    [2][]*part
	settings Settings
	// unchecked names the columns that only some merged tables have, and whose default cannot be told.
	unchecked []string
	weighed   int // key columns with a weight
	// weighOnTarget says that the source sends text in place of weights.
	weighOnTarget bool
	// rowBytes is the mean size of a row in the range that was read last, or 0.
	rowBytes atomic.Int64
	queries  [2]atomic.Int64 // by side
}

// part is one table of a side.
type part struct {
	table *schema.Table
	// defs matches Table.Columns, and then Table.Carried of this side.
	defs   []schema.Column
	shifts bool
	// fillers select the values of the columns that only other merged tables have.
	fillers []string
}

// NewTable lays out the pairs, which all write one target table.
func NewTable(pairs []*plan.Pair, settings Settings) (*Table, error) {
	t := &Table{Pairs: pairs, Target: pairs[0].Target, Mode: result.Mirror, settings: settings}
	if pairs[0].Upsert() {
		t.Mode = result.Upsert
	}
	if t.Target == nil {
		t.Unreadable = "the target has no such table"
		return t, nil
	}
	t.sides[diff.Target] = []*part{{table: t.Target}}
	for _, pair := range pairs {
		t.sides[diff.Source] = append(t.sides[diff.Source], &part{table: pair.Source})
	}
	uncompared := t.chooseColumns()
	if settings.Carry {
		t.carry(uncompared)
	}
	if t.Mode == result.Upsert {
		return t, t.declareKey()
	}
	t.findKey()
	return t, nil
}

// Name is the target table's.
func (t *Table) Name() schema.Name { return t.Pairs[0].Route.Target }

// parts lists the sources, and then the target.
func (t *Table) parts() []*part { return slices.Concat(t.sides[:]...) }

func (t *Table) targetPart() *part { return t.sides[diff.Target][0] }

// SourceQueries counts the queries that have read source rows so far.
func (t *Table) SourceQueries() int64 { return t.queries[diff.Source].Load() }

// Doubt says why rows that agree do not make the table equal, or is empty.
func (t *Table) Doubt() string {
	if len(t.unchecked) > 0 {
		return "only some of the merged tables have " + strings.Join(t.unchecked, ", ") + ", and the target's default cannot be compared"
	}
	if at := slices.IndexFunc(t.Columns, (*value.Column).Ambiguous); at >= 0 {
		return "the sides number the members of " + t.Columns[at].Target.Name + " differently, and two of them may share a label"
	}
	return ""
}

// place is the index in Columns of a target column, or -1.
func (t *Table) place(target string) int {
	return slices.IndexFunc(t.Columns, func(c *value.Column) bool { return strings.EqualFold(c.Target.Name, target) })
}

// places gives the indexes in Columns of an index's leading columns, as far as they are compared.
func (t *Table) places(p *part, index schema.Index) (places []int) {
	for _, name := range index.Columns() {
		at := slices.IndexFunc(p.defs[:len(t.Columns)], func(def schema.Column) bool { return def.Name == name })
		if at < 0 {
			break
		}
		places = append(places, at)
	}
	return places
}

// Estimate is the larger side's number of rows, and its bytes, by the servers' statistics.
func (t *Table) Estimate() (rows, bytes int64) {
	for _, pair := range t.Pairs {
		rows, bytes = rows+pair.Source.EstimatedRows, bytes+pair.Source.DataBytes
	}
	if t.Target != nil {
		rows, bytes = max(rows, t.Target.EstimatedRows), max(bytes, t.Target.DataBytes)
	}
	return rows, bytes
}
