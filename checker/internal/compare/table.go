package compare

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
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

// chooseColumns compares every column that all sources write, and returns those that the user ignores.
func (t *Table) chooseColumns() (ignored []string) {
	var seen []string
	for _, pair := range t.Pairs {
		for _, link := range pair.Columns {
			target := t.Target.Column(link.Target)
			if target == nil && t.settings.Ignored(pair, link) {
				t.leaveOut(link.Target, "ignored on request")
			}
			if target == nil || slices.Contains(seen, target.Name) {
				continue
			}
			seen = append(seen, target.Name)
			sources := t.sourcesOf(target.Name)
			switch unwanted := t.ignores(target.Name); {
			case len(sources) < len(t.Pairs) && filler(*target) == "":
				t.leaveOut(target.Name, "only some of the merged tables have it")
				if !unwanted {
					t.unchecked = append(t.unchecked, target.Name)
				}
			case unwanted:
				t.leaveOut(target.Name, "ignored on request")
				ignored = append(ignored, target.Name)
			case t.computedAlike(*target, sources):
				t.leaveOut(target.Name, "virtual, with the same expression on both sides")
			default:
				t.Columns = append(t.Columns, t.addSources(*target, sources))
				t.targetPart().defs = append(t.targetPart().defs, *target)
			}
		}
		for _, column := range pair.Source.Columns {
			if !slices.ContainsFunc(pair.Columns, func(l plan.Link) bool { return l.Source.Name == column.Name }) {
				t.LeftOut = append(t.LeftOut, result.Omission{Table: pair.Source.Name.String(), Column: column.Name, Reason: "the job does not select it"})
			}
		}
	}
	for _, column := range t.Target.Columns {
		if !slices.Contains(seen, column.Name) {
			t.leaveOut(column.Name, "only the target has it")
		}
	}
	return ignored
}

func (t *Table) ignores(target string) bool {
	return slices.ContainsFunc(t.Pairs, func(p *plan.Pair) bool { return p.Link(target) != nil && t.settings.Ignored(p, *p.Link(target)) })
}

func (t *Table) leaveOut(column, reason string) {
	t.LeftOut = append(t.LeftOut, result.Omission{Table: t.Name().String(), Column: column, Reason: reason})
}

func (t *Table) sourcesOf(target string) (sources []schema.Column) {
	for _, pair := range t.Pairs {
		if link := pair.Link(target); link != nil {
			sources = append(sources, link.Source)
		}
	}
	return sources
}

func (t *Table) addSources(target schema.Column, sources []schema.Column) *value.Column {
	for i, pair := range t.Pairs {
		if pair.Link(target.Name) == nil {
			sources = slices.Insert(sources, i, t.sides[diff.Source][i].standIn(target))
		}
	}
	column := value.NewColumn(target, sources, t.settings.Settings)
	for i, p := range t.sides[diff.Source] {
		p.defs = append(p.defs, sources[i])
		p.shifts = p.shifts || column.Shifts(sources[i])
	}
	return column
}

// computedAlike reports whether a column can differ only if another one does.
func (t *Table) computedAlike(target schema.Column, sources []schema.Column) bool {
	inKey := slices.ContainsFunc(t.Pairs[0].Route.Key, func(name string) bool { return strings.EqualFold(name, target.Name) })
	return target.Virtual() && !inKey && t.inputsAlike(target) && !slices.ContainsFunc(sources, func(source schema.Column) bool {
		return !source.Virtual() || !sameDomain(source, target) || !schemadiff.SameExpression(source.Expression, target.Expression)
	})
}

// inputsAlike reports whether the columns that an expression names have one type and collation on both sides.
func (t *Table) inputsAlike(computed schema.Column) bool {
	return !slices.ContainsFunc(t.Target.Columns, func(input schema.Column) bool {
		return computed.Reads(input) &&
			slices.ContainsFunc(t.sourcesOf(input.Name), func(source schema.Column) bool { return !sameDomain(source, input) })
	})
}

func sameDomain(a, b schema.Column) bool {
	return a.DataType == b.DataType && a.Length == b.Length && a.Scale == b.Scale && a.Collation == b.Collation && a.Unsigned() == b.Unsigned()
}

// carry adds what a repair needs to write whole rows: the source's ignored
// columns for a row that it inserts, and the target's own for one that it replaces.
func (t *Table) carry(ignored []string) {
	for _, name := range ignored {
		t.Carried[diff.Source] = append(t.Carried[diff.Source], t.addSources(*t.Target.Column(name), t.sourcesOf(name)))
	}
	for _, def := range t.Target.Columns {
		if t.place(def.Name) < 0 && !def.Generated() {
			t.Carried[diff.Target] = append(t.Carried[diff.Target], value.NewColumn(def, nil, t.settings.Settings))
			t.targetPart().defs = append(t.targetPart().defs, def)
		}
	}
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
