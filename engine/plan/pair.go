package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/schema"
)

// Pair is one source table on its way into one target table.
type Pair struct {
	Source *schema.Table
	// Target is nil while the table named by Route.Target does not exist.
	Target *schema.Table
	Route  job.Route
	// Columns lists what goes where, generated columns included. The target may lack some.
	Columns []Link
}

// Link ties a source column to the name of its target column.
type Link struct {
	Source schema.Column
	Target string
}

// NewPair matches the route's columns with the source's definition.
func NewPair(source, target *schema.Table, route job.Route) (*Pair, error) {
	route = route.Into(source, target)
	pair := &Pair{Source: source, Target: target, Route: route}
	from := route.From
	if from == nil {
		for _, column := range source.Columns {
			if route.To == nil || !column.Invisible() {
				from = append(from, column.Name)
			}
		}
	}
	to := route.To
	if to == nil {
		to = from
	}
	if len(from) != len(to) {
		return nil, fmt.Errorf("%s: the job selects %d columns (%s), and %s takes %d (%s); list the columns in the job",
			source.Name, len(from), strings.Join(from, ", "), route.Target, len(to), strings.Join(to, ", "))
	}
	for i, name := range from {
		column := source.Column(name)
		if column == nil {
			return nil, unknownColumn(source, name)
		}
		if pair.Link(to[i]) != nil {
			return nil, fmt.Errorf("%s: the job writes column %q twice", route.Target, to[i])
		}
		pair.Columns = append(pair.Columns, Link{Source: *column, Target: to[i]})
	}
	for _, name := range route.Key {
		if pair.Link(name) == nil {
			return nil, fmt.Errorf("%s: unknown column %q in the upsert key; the job writes %s", source.Name, name, strings.Join(to, ", "))
		}
	}
	if key := route.Snapshot.ChunkKey; key != "" && source.Column(key) == nil {
		return nil, unknownColumn(source, key)
	}
	return pair, nil
}

func unknownColumn(table *schema.Table, name string) error {
	names := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		names[i] = column.Name
	}
	return fmt.Errorf("%s: unknown column %q; the table has %s", table.Name, name, strings.Join(names, ", "))
}

func (p *Pair) String() string { return p.Source.Name.String() + " -> " + p.Route.Target.String() }

// Upsert reports whether a sink key is declared.
func (p *Pair) Upsert() bool { return len(p.Route.Key) > 0 }

// Listed reports whether the job lists the columns, rather than taking the table as it is.
func (p *Pair) Listed() bool { return p.Route.From != nil || p.Route.To != nil }

// Link finds the link into a target column, or returns nil.
func (p *Pair) Link(target string) *Link {
	if i := slices.IndexFunc(p.Columns, func(l Link) bool { return strings.EqualFold(l.Target, target) }); i >= 0 {
		return &p.Columns[i]
	}
	return nil
}

// KeyIsUnique reports whether the source table, taken alone, never holds two
// rows that share the declared key as the target compares it.
func (p *Pair) KeyIsUnique() bool { return p.Unique(p.Route.Key) }

// Unique reports whether the source table never holds two rows that agree in
// these target columns, as the target compares them.
func (p *Pair) Unique(key []string) bool {
	keepsApart := func(column string) bool {
		return slices.ContainsFunc(key, func(name string) bool {
			link := p.Link(name)
			if link == nil || !strings.EqualFold(link.Source.Name, column) {
				return false
			}
			from := link.Source
			if p.Target == nil || p.Target.Column(name) == nil {
				return true
			}
			to := p.Target.Column(name)
			integers := strings.HasSuffix(from.DataType, "int") && strings.HasSuffix(to.DataType, "int")
			return integers || (from.DataType == to.DataType && from.Collation == to.Collation)
		})
	}
	return slices.ContainsFunc(p.Source.Identities(), func(index schema.Index) bool {
		return !slices.ContainsFunc(index.Columns(), func(column string) bool { return !keepsApart(column) })
	})
}
