package apply

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

// Spec says how a pair is written.
type Spec struct {
	// Pair's target is the table to write, which may be a shadow.
	Pair     *plan.Pair
	Progress *progress.Pair
	Zone     *time.Location
	// Merged says that other source tables write the same target.
	Merged bool
	// Sibling finds the writer of such a table by its pair's ID, or returns nil.
	Sibling func(pair int64) (*Table, error)
	Cascade Cascade
}

// Cascade says which changes of a table reach other rows through foreign keys.
type Cascade struct {
	OnDelete bool
	OnUpdate []int // source columns
	// Deleted says that the table's own rows go with a parent's.
	Deleted bool
	// Nulled are the source columns that become NULL when a parent's row goes.
	Nulled []int
}

// Table writes the rows of one pair.
type Table struct {
	Spec
	name         string // quoted
	id, targetID int64
	fields       []*values.Field // those that are written, and generated ones of the key
	written      []*values.Field
	key          []*values.Field // empty for a mirror without an identity
	links        []int           // the source columns of the job, in the order in which a live row is stored
	// others holds the fields of the target's other unique indexes.
	others []*values.Field

	keyUnique  bool // a unique index covers exactly the key
	keyIndexed bool
	soleUnique bool // there is no other unique index
	extra      bool // the target has columns of its own, which a delete and insert would lose
	// exact says that the target holds just the rows that we wrote.
	exact bool
	// replaces says that an insert may meet a row of its key, and then takes its place.
	replaces bool
	careful  atomic.Bool // LOAD DATA has met something that it cannot explain
}

// NewTable plans the writing of a pair whose target exists.
func NewTable(spec Spec) (*Table, error) {
	pair, target := spec.Pair, spec.Pair.Target
	t := &Table{Spec: spec, name: target.Name.SQL(), exact: spec.Progress.FullCopy && !spec.Progress.Kept}
	t.id, t.targetID = spec.Progress.ID(), progress.TargetID(spec.Progress.Target)
	key := pair.Route.Key
	if !pair.Upsert() {
		key = identity(pair)
	}
	for _, link := range pair.Columns {
		column := target.Column(link.Target)
		if column == nil {
			return nil, fmt.Errorf("%s: the target has no column %q; add it, or pass --recopy %s", pair, link.Target, pair.Source.Name.Table)
		}
		field := values.NewField(pair.Source.Position(link.Source.Name), link.Source, *column, spec.Zone)
		t.links = append(t.links, field.At)
		if !column.Generated() {
			t.written = append(t.written, field)
		}
		if !column.Generated() || hasName(key, column.Name) {
			t.fields = append(t.fields, field)
		}
	}
	if len(t.written) == 0 {
		return nil, fmt.Errorf("%s: the job writes no column that the target stores", pair)
	}
	for _, name := range key {
		t.key = append(t.key, t.field(name))
	}
	t.extra = slices.ContainsFunc(target.Columns, func(c schema.Column) bool { return !c.Generated() && pair.Link(c.Name) == nil })
	t.replaces = spec.Progress.Tracked || (!t.exact && len(key) > 0 && !spec.Merged && pair.Unique(key))
	t.readIndexes(key)
	return t, nil
}

// identity is the columns of a unique key of the target that the rows carry.
func identity(pair *plan.Pair) []string {
	for _, index := range pair.Target.Identities() {
		if !slices.ContainsFunc(index.Columns(), func(name string) bool { return pair.Link(name) == nil || pair.Link(name).Source.Virtual() }) {
			return index.Columns()
		}
	}
	return nil
}

func (t *Table) readIndexes(key []string) {
	t.soleUnique = true
	for _, index := range t.Pair.Target.Indexes {
		columns := index.Columns()
		t.keyIndexed = t.keyIndexed || (index.Type == "BTREE" && hasName(key, columns[0]))
		switch {
		case !index.Unique:
		case index.Whole() && len(columns) == len(key) && !slices.ContainsFunc(columns, func(name string) bool { return !hasName(key, name) }):
			t.keyUnique = true
		case slices.ContainsFunc(columns, func(name string) bool { return t.field(name) == nil }):
			t.soleUnique, t.others = false, t.fields // a computed part may depend on any column
		default:
			t.soleUnique = false
			for _, name := range columns {
				t.others = append(t.others[:len(t.others):len(t.others)], t.field(name))
			}
		}
	}
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func (t *Table) field(target string) *values.Field {
	if i := slices.IndexFunc(t.fields, func(f *values.Field) bool { return strings.EqualFold(f.To.Name, target) }); i >= 0 {
		return t.fields[i]
	}
	return nil
}

// Needed says for each source column whether the table uses it.
func (t *Table) Needed() []bool {
	needed := make([]bool, len(t.Pair.Source.Columns))
	for _, field := range t.fields {
		needed[field.At] = true
	}
	for _, at := range t.Cascade.OnUpdate {
		needed[at] = true
	}
	return needed
}

// OneWriter reports whether the chunks of a copy must be written one after another:
// their order decides a winner, or their rows may wait for each other in a unique index.
func (t *Table) OneWriter() bool {
	return t.replaces || slices.ContainsFunc(t.Pair.Target.Indexes, func(index schema.Index) bool {
		if !index.Unique || (index.Whole() && t.Pair.Unique(index.Columns())) {
			return false
		}
		asInSource := slices.ContainsFunc(t.Pair.Source.Indexes, func(own schema.Index) bool { return own.Unique && slices.Equal(own.Parts, index.Parts) })
		return !asInSource || t.Pair.Listed() || slices.ContainsFunc(t.fields, func(f *values.Field) bool { return f.From.Collation != f.To.Collation })
	})
}

// fit is the field's value in the target's terms.
func (t *Table) fit(field *values.Field, row values.Row) ([]byte, error) {
	value, err := field.Fit(row)
	if err != nil {
		return nil, t.misfit(field.To.Name, row, fmt.Errorf("%s does not fit %s: %w", values.Show(row[field.At]), field.To.Type, err))
	}
	return value, nil
}

func (t *Table) misfit(column string, row values.Row, cause error) error {
	return fmt.Errorf("%s, column %s, row %s: %w; change the target column, then run again", t.Pair, column, t.describe(row), cause)
}

// describe names a row by the source's identity, or by its first columns.
func (t *Table) describe(row values.Row) string {
	fields := t.fields[:min(len(t.fields), 8)]
	if identities := t.Pair.Source.Identities(); len(identities) > 0 {
		named := slices.DeleteFunc(slices.Clone(t.fields), func(f *values.Field) bool { return !hasName(identities[0].Columns(), f.From.Name) })
		if len(named) > 0 {
			fields = named
		}
	}
	return describe(fields, func(i int) []byte { return row[fields[i].At] })
}

func describe(fields []*values.Field, value func(i int) []byte) string {
	parts := make([]string, len(fields))
	for i, field := range fields {
		parts[i] = field.To.Name + "=" + values.Show(value(i))
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// drift is the error for a target that does not hold what we wrote.
func (t *Table) drift(found string) error {
	return fmt.Errorf("%s: the target has drifted: %s; run repair --apply, or pass --recopy %s", t.Pair, found, t.Pair.Source.Name.Table)
}
