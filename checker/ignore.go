package checker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

func (r *run) ignored(pair *plan.Pair, link plan.Link) bool {
	return slices.ContainsFunc(r.options.IgnoreColumns, func(pattern string) bool { return namesColumn(pattern, pair, link) })
}

func namesColumn(pattern string, pair *plan.Pair, link plan.Link) bool {
	pattern = strings.TrimSpace(pattern)
	is := func(table schema.Name, column string) bool {
		return column != "" && slices.ContainsFunc([]string{"", table.Table + ".", table.String() + "."}, func(prefix string) bool {
			return slices.ContainsFunc([]string{pattern, strings.ReplaceAll(pattern, "`", "")}, func(spelled string) bool {
				rest, found := strings.CutPrefix(spelled, prefix)
				return found && strings.EqualFold(rest, column)
			})
		})
	}
	return is(pair.Source.Name, link.Source.Name) || is(pair.Route.Target, link.Target)
}

// checkIgnored refuses a name that matches no column: it is a typo, or the wrong job. It also refuses a key column.
func (r *run) checkIgnored() error {
	for _, pair := range r.plan.Pairs {
		for _, name := range pair.Route.Key {
			if r.ignored(pair, *pair.Link(name)) {
				return fmt.Errorf("--ignore-columns: %s is part of the upsert key of %s", name, pair.Route.Target)
			}
		}
	}
	for _, pattern := range r.options.IgnoreColumns {
		if !slices.ContainsFunc(r.plan.Pairs, func(pair *plan.Pair) bool {
			return slices.ContainsFunc(pair.Columns, func(link plan.Link) bool { return namesColumn(pattern, pair, link) }) ||
				pair.Target != nil && slices.ContainsFunc(pair.Target.Columns, func(c schema.Column) bool {
					return namesColumn(pattern, pair, plan.Link{Target: c.Name})
				})
		}) {
			return fmt.Errorf("--ignore-columns: no selected table has a column %q; write COLUMN, TABLE.COLUMN or DB.TABLE.COLUMN", pattern)
		}
	}
	return nil
}
