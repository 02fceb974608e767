package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// checkForeignKeys finds the keys that 8.4 would reject only once the rows are copied.
func (s *survey) checkForeignKeys(context.Context) error {
	if !s.Target.Server.On("restrict_fk_on_non_standard_key") {
		return nil
	}
	bySource := map[schema.Name]*plan.Pair{}
	for _, pair := range s.Pairs {
		bySource[pair.Source.Name] = pair
	}
	for _, child := range s.Pairs {
		if child.Target != nil || child.Listed() {
			continue
		}
		for _, key := range child.Source.ForeignKeys {
			if parent := bySource[key.Parent]; parent != nil && !uniqueOnTarget(parent, key.ParentColumns) {
				s.block(child.Source.Name, fmt.Sprintf("the foreign key %s refers to %s of %s, which is not a unique key, and MySQL %s rejects that",
					key.Name, list(key.ParentColumns), key.Parent, s.Target.Server.Version),
					"add that unique key to the parent, or run SET GLOBAL restrict_fk_on_non_standard_key = OFF on the target")
			}
		}
	}
	return nil
}

// uniqueOnTarget reports whether the pair's target has, or will get, a unique key on just these source columns.
func uniqueOnTarget(pair *plan.Pair, columns []string) bool {
	keyOn := func(table *schema.Table, columns []string) bool {
		return slices.ContainsFunc(table.Indexes, func(index schema.Index) bool {
			return index.Unique && index.Whole() && sameNames(index.Columns(), columns)
		})
	}
	mapped, _ := targetColumns(pair, columns)
	if pair.Target != nil {
		return keyOn(pair.Target, mapped)
	}
	return keyOn(pair.Source, columns) || (pair.Upsert() && sameNames(pair.Route.Key, mapped))
}
