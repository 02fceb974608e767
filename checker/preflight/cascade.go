package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// checkCascades makes sure that the target will repeat each cascade by itself:
// the binlog holds the parent's change, and not what it did to the children.
func (s *survey) checkCascades(context.Context) error {
	bySource, writers := map[schema.Name][]*plan.Pair{}, map[schema.Name]int{}
	for _, pair := range s.Pairs {
		name := pair.Source.Name.On(s.Source.Server)
		bySource[name] = append(bySource[name], pair)
		writers[pair.Route.Target]++
	}
	for _, child := range s.Pairs {
		for _, key := range child.Source.ForeignKeys {
			if !key.Cascades() {
				continue
			}
			subject := fmt.Sprintf("the foreign key %s cascades from %s, unseen by the binlog", key.Name, key.Parent)
			cause, fix := "that table is outside the selection", fmt.Sprintf("select %s too, or leave out %s", key.Parent, child.Source.Name)
			for _, parent := range bySource[key.Parent.On(s.Source.Server)] {
				if cause, fix = s.cascadeObstacle(child, parent, key, writers); cause == "" {
					break
				}
			}
			if cause != "" {
				s.block(child.Source.Name, subject+", and "+cause, fix)
			}
		}
	}
	return nil
}

// cascadeObstacle says why the target could not repeat the cascade, if it could not.
func (s *survey) cascadeObstacle(child, parent *plan.Pair, key schema.ForeignKey, writers map[schema.Name]int) (cause, fix string) {
	for _, pair := range []*plan.Pair{child, parent} {
		if writers[pair.Route.Target] > 1 {
			return fmt.Sprintf("several tables merge into %s", pair.Route.Target), "give each of them a target table of its own"
		}
		if pair.Upsert() && !pair.KeyIsUnique() {
			return fmt.Sprintf("the upsert key %s may hide rows of %s from it", list(pair.Route.Key), pair.Source.Name),
				"declare a key that is unique in that table, or none"
		}
	}
	columns, carried := targetColumns(child, key.Columns)
	parentColumns, parentCarried := targetColumns(parent, key.ParentColumns)
	if !carried || !parentCarried {
		return "the job leaves out one of its columns",
			fmt.Sprintf("carry %s of %s and %s of %s", list(key.Columns), child.Source.Name, list(key.ParentColumns), key.Parent)
	}
	// The sync adds the keys of a table that it created once the rows are there.
	deferred := s.stored[child] != nil && len(s.stored[child].Deferred) > 0
	if child.Target == nil || deferred || slices.ContainsFunc(child.Target.ForeignKeys, func(has schema.ForeignKey) bool {
		return has.Parent.On(s.Target.Server) == parent.Route.Target && has.OnDelete == key.OnDelete && has.OnUpdate == key.OnUpdate &&
			sameNames(has.Columns, columns) && sameNames(has.ParentColumns, parentColumns)
	}) {
		return "", ""
	}
	return fmt.Sprintf("the target table %s has no such key", child.Route.Target),
		fmt.Sprintf("on the target, run ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
			child.Route.Target.SQL(), conn.QuoteAll(columns), parent.Route.Target.SQL(), conn.QuoteAll(parentColumns), key.OnDelete, key.OnUpdate)
}
