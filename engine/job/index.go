package job

import (
	"maps"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
)

// index finds the values whose patterns match a table, without trying each of
// thousands of plain names in turn.
type index[V any] struct {
	plain map[schema.Name][]V // with no database, for that table in any
	other []entry[V]
}

type entry[V any] struct {
	pattern Pattern
	value   V
}

func (x *index[V]) add(value V, patterns ...Pattern) {
	for _, pattern := range patterns {
		if pattern.Table.Name() == "" || pattern.Database.expression != nil {
			x.other = append(x.other, entry[V]{pattern, value})
			continue
		}
		if x.plain == nil {
			x.plain = map[schema.Name][]V{}
		}
		name := schema.Name{Database: pattern.Database.Name(), Table: pattern.Table.Name()}
		x.plain[name] = append(x.plain[name], value)
	}
}

// find lists full names first, then bare table names, then globs and expressions.
func (x *index[V]) find(name schema.Name) []V {
	found := slices.Concat(x.plain[name], x.plain[schema.Name{Table: name.Table}])
	for _, e := range x.other {
		if e.pattern.Matches(name) {
			found = append(found, e.value)
		}
	}
	return found
}

func (x *index[V]) has(name schema.Name) bool { return len(x.find(name)) > 0 }

// indexList maps tables to the entries that name them.
func indexList(entries []string) index[string] {
	var x index[string]
	for _, text := range entries {
		x.add(text, globs(text)...)
	}
	return x
}

// indexMap maps tables to values. Of two globs that match, the longer comes first.
func indexMap[V any](values map[string]V) index[V] {
	var x index[V]
	keys := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(keys, func(a, b string) int { return len(b) - len(a) })
	for _, text := range keys {
		x.add(values[text], globs(text)...)
	}
	return x
}
