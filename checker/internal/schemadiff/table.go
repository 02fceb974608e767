// Package schemadiff lists the differences between the definitions of both
// sides. What one release merely spells differently from another is none.
package schemadiff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// findings collects what differs about one pair.
type findings struct {
	pair *plan.Pair
	list []result.Finding
}

func (f *findings) add(kind, name, format string, args ...any) {
	f.list = append(f.list, result.Finding{Kind: kind, Name: name, Message: kind + " " + name + " " + fmt.Sprintf(format, args...)})
}

// differ reports a property that is not the same on both sides.
func (f *findings) differ(kind, name, verb, source, target string) {
	if source != target {
		f.add(kind, name, "%s %s on the source and %s on the target", verb, source, target)
	}
}

// Pair compares two tables. Only a missing table or column counts.
// Ignored tells the columns to leave out, and targetOf where the job puts a source table.
func Pair(pair *plan.Pair, ignored func(*plan.Pair, plan.Link) bool, targetOf func(schema.Name) schema.Name) []result.Finding {
	f := &findings{pair: pair}
	name := pair.Route.Target.String()
	if pair.Target == nil {
		f.add("table", name, "is missing on the target")
		f.list[0].Counts = true
		return f.list
	}
	f.differ("table", name, "uses", pair.Source.Engine, pair.Target.Engine)
	f.differ("table", name, "defaults to", pair.Source.Collation, pair.Target.Collation)
	f.differ("table", name, "has", partitioning(pair.Source), partitioning(pair.Target))
	f.columns(ignored)
	f.indexes()
	f.foreignKeys(targetOf)
	f.match("check", checks(pair.Source), checks(pair.Target))
	counted := slices.ContainsFunc(pair.Target.Columns, schema.Column.AutoIncrement)
	if next := max(pair.Target.AutoIncrement, 1); counted && next < pair.Source.AutoIncrement {
		f.add("auto_increment", name, "is at %d on the target, behind the source's %d; after a cutover, ids would be used again", next, pair.Source.AutoIncrement)
	}
	return f.list
}

func (f *findings) columns(ignored func(*plan.Pair, plan.Link) bool) {
	var order []int
	for _, link := range f.pair.Columns {
		source, target := link.Source, f.pair.Target.Column(link.Target)
		switch {
		case ignored(f.pair, link):
			continue
		case target == nil:
			f.add("column", link.Target, "is missing on the target")
			f.list[len(f.list)-1].Counts = true
			continue
		}
		order = append(order, f.pair.Target.Position(target.Name))
		f.differ("column", target.Name, "is", columnType(source), columnType(*target))
		f.differ("column", target.Name, "is", nullability(source), nullability(*target))
		f.differ("column", target.Name, "has", defaultValue(source), defaultValue(*target))
		f.differ("column", target.Name, "has", attributes(source), attributes(*target))
		if source.Collation != "" && target.Collation != "" {
			f.differ("column", target.Name, "has collation", source.Collation, target.Collation)
		}
		if source.Generated() && target.Generated() && !SameExpression(source.Expression, target.Expression) {
			f.differ("column", target.Name, "is computed as", source.Expression, target.Expression)
		}
	}
	if !f.pair.Listed() && !slices.IsSorted(order) {
		f.add("table", f.pair.Route.Target.String(), "has its columns in another order on the target")
	}
	for _, column := range f.pair.Target.Columns {
		if f.pair.Link(column.Name) == nil && !ignored(f.pair, plan.Link{Target: column.Name}) {
			f.add("column", column.Name, "is only on the target")
		}
	}
}

// definition is a named part of a table, spelled so that it can be compared.
type definition struct{ name, text string }

// match pairs definitions by what they say, since servers make up names, and the rest by name.
func (f *findings) match(kind string, source, target []definition) {
	take := func(is func(definition) bool) (found definition, ok bool) {
		if at := slices.IndexFunc(target, is); at >= 0 {
			found, ok = target[at], true
			target = slices.Delete(target, at, at+1)
		}
		return found, ok
	}
	source = slices.DeleteFunc(source, func(d definition) bool {
		_, same := take(func(other definition) bool { return SameExpression(other.text, d.text) })
		return same
	})
	for _, d := range source {
		if other, ok := take(func(other definition) bool { return strings.EqualFold(other.name, d.name) }); ok {
			f.differ(kind, d.name, "is", d.text, other.text)
		} else {
			f.add(kind, d.name, "is missing on the target: %s", d.text)
		}
	}
	for _, d := range target {
		f.add(kind, d.name, "is only on the target: %s", d.text)
	}
}

// renamed gives a source column the name that it has on the target.
func (f *findings) renamed(column string) string {
	if at := slices.IndexFunc(f.pair.Columns, func(l plan.Link) bool { return strings.EqualFold(l.Source.Name, column) }); at >= 0 {
		return f.pair.Columns[at].Target
	}
	return column
}

func unchanged[T any](same T) T { return same }

func (f *findings) indexes() {
	f.match("index", indexes(f.pair.Source, f.renamed), indexes(f.pair.Target, unchanged))
}

func (f *findings) foreignKeys(targetOf func(schema.Name) schema.Name) {
	f.match("foreign key", foreignKeys(f.pair.Source, f.renamed, targetOf), foreignKeys(f.pair.Target, unchanged, unchanged))
}
