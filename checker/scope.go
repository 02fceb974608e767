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

// selectTables lists the source tables that the account sees, and those of them that the job takes.
func (r *run) selectTables(ctx context.Context) (visible, selected []schema.Name, err error) {
	if visible, err = r.plan.SourceTables(ctx); err == nil {
		selected, err = r.plan.Select(visible)
	}
	return visible, selected, err
}

// layOut decides which tables and columns of the plan's pairs are compared.
func (r *run) layOut(ctx context.Context, selected []schema.Name) (err error) {
	p := r.plan
	loaded := map[schema.Name]bool{}
	for _, pair := range p.Pairs {
		loaded[pair.Source.Name] = true
	}
	if at := slices.IndexFunc(selected, func(name schema.Name) bool { return !loaded[name] }); at >= 0 {
		return fmt.Errorf("%s: it was dropped or renamed on the source just now; verify again", selected[at])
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
	return nil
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
		t.cursor = t.Cursor(r.rangeBytes())
		t.aligned = r.followed(t)
	} else {
		r.tablesDone.Add(1)
	}
	r.tables, r.report.LeftOut = append(r.tables, t), append(r.report.LeftOut, t.LeftOut...)
	return nil
}
