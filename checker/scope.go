package checker

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/checker/internal/compare"
	"github.com/rowtally/rowtally/checker/internal/value"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// layOut decides which tables and columns are compared, and compares their definitions.
func (r *run) layOut(ctx context.Context) error {
	p := r.plan
	visible, err := p.SourceTables(ctx)
	if err != nil {
		return err
	}
	selected, err := p.Select(visible)
	if err != nil {
		return err
	}
	if p.Pairs, err = p.Load(ctx, selected); err != nil {
		return err
	}
	if len(p.Pairs) == 0 {
		return fmt.Errorf("the job selects no table of %s", p.Job.Source)
	}
	if err := r.checkIgnored(); err != nil {
		return err
	}
	groups := plan.ByTarget(p.Pairs)
	slices.SortFunc(groups, func(a, b []*plan.Pair) int { return a[0].Route.Target.Compare(b[0].Route.Target) })
	r.report.Selection = fmt.Sprintf("%016x", xxh3.HashString(fmt.Sprint(groups, r.options.Where, r.options.IgnoreColumns)))
	for place, pairs := range groups {
		if r.options.Shard.Holds(place) {
			if err := r.addTable(pairs); err != nil {
				return err
			}
		}
	}
	for _, t := range r.tables {
		if t.parted, err = r.partsKeys(ctx, t); err != nil {
			return err
		}
	}
	return r.compareDefinitions(ctx, visible)
}

func (r *run) addTable(pairs []*plan.Pair) error {
	laidOut, err := compare.NewTable(pairs, compare.Settings{
		Settings: value.Settings{Zone: r.plan.Job.TimeZone, TimesAsText: r.borrowed},
		Where:    strings.TrimSpace(r.options.Where), Ignored: r.ignored, Source: r.plan.Source.Server, Carry: r.mend != nil,
	})
	if err != nil {
		return err
	}
	t := &table{Table: laidOut, tally: tally{Table: laidOut.Describe()}, settle: r.options.Settle}
	if t.Unreadable == "" {
		t.cursor = t.Cursor(compare.RangeBytes(r.workerMemory()))
		t.aligned = r.followed(t)
	} else {
		r.tablesDone.Add(1)
	}
	r.tables, r.report.LeftOut = append(r.tables, t), append(r.report.LeftOut, t.LeftOut...)
	return nil
}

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
