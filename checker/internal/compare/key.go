package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/schema"
)

// findKey names a mirror's rows by a unique index of either side, so that a changed row is told from a missing one.
func (t *Table) findKey() {
	parts := t.parts()
	if len(t.Pairs) > 1 {
		slices.Reverse(parts) // only the target's key is unique across the shards
	}
	for _, p := range parts {
		for _, index := range p.table.Identities() {
			if places := t.places(p, index); len(places) == len(index.Parts) {
				t.Key = places
				return
			}
		}
	}
}

func (t *Table) declareKey() error {
	for _, name := range t.Pairs[0].Route.Key {
		at := t.place(name)
		switch {
		case t.Target.Column(name) == nil:
			t.Unreadable, t.Key = fmt.Sprintf("the target lacks %s, which is part of the upsert key", name), nil
			return nil
		case at < 0:
			return fmt.Errorf("%s: column %s is part of the upsert key, and so must be compared", t.Name(), name)
		}
		t.Key = append(t.Key, at)
		if column := t.Columns[at]; column.Collated() {
			t.weighed++
			t.weighOnTarget = t.weighOnTarget || (strings.Contains(column.Target.Collation, "_0900_") && !t.settings.Source.AtLeast(80017))
		}
	}
	return nil
}

// equalRowsSuffice reports whether the same multiset on both sides makes the table right.
// Under an upsert key that takes a side on which no two rows share it.
func (t *Table) equalRowsSuffice() bool {
	return t.Mode == result.Mirror || t.SourceKeyIsUnique() || slices.ContainsFunc(t.Target.Identities(), func(index schema.Index) bool {
		places := t.places(t.targetPart(), index)
		return len(places) == len(index.Parts) && !slices.ContainsFunc(places, func(at int) bool { return !slices.Contains(t.Key, at) })
	})
}

// SourceKeyIsUnique reports whether no two source rows can share the upsert key.
func (t *Table) SourceKeyIsUnique() bool { return len(t.Pairs) == 1 && t.Pairs[0].KeyIsUnique() }
