package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// checkDeclaredKeys sets each upsert key beside the unique indexes that the target has.
func (s *survey) checkDeclaredKeys(context.Context) error {
	for _, group := range plan.ByTarget(s.Pairs) {
		target, key := group[0].Target, group[0].Route.Key
		if target == nil || len(key) == 0 {
			continue
		}
		backed := false
		for _, index := range target.Indexes {
			switch {
			case !index.Unique:
			case covers(index, key):
				backed = backed || len(index.Parts) == len(key)
			case filledBy(group, index):
				s.warn(target.Name, fmt.Sprintf("the upsert key is %s, but the target also has the unique index %s on %s; two rows that meet there will stop the sync",
					list(key), index.Name, list(index.Columns())), "declare that index's columns as the key, or make the index non-unique")
			}
		}
		if !backed {
			s.warn(target.Name, fmt.Sprintf("the target has no unique index on the upsert key %s; Rowtally holds the key anyway, but other writers need not, and finding a row may take a scan", list(key)),
				fmt.Sprintf("on the target, run ALTER TABLE %s ADD UNIQUE (%s)", target.Name.SQL(), conn.QuoteAll(key)))
		}
	}
	return nil
}

// covers reports whether the index holds each of these columns whole, so that rows that differ in them differ in it.
func covers(index schema.Index, columns []string) bool {
	return !slices.ContainsFunc(columns, func(column string) bool {
		return !slices.ContainsFunc(index.Parts, func(p schema.IndexPart) bool { return p.Prefix == 0 && strings.EqualFold(p.Column, column) })
	})
}

// filledBy reports whether every part of a target index takes its values from every pair.
func filledBy(group []*plan.Pair, index schema.Index) bool {
	return !slices.ContainsFunc(index.Parts, func(part schema.IndexPart) bool {
		return slices.ContainsFunc(group, func(pair *plan.Pair) bool { return pair.Link(part.Column) == nil })
	})
}
