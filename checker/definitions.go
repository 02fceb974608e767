package checker

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/schemadiff"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// catalog is what the job's databases hold on one side.
type catalog struct {
	objects map[string][]schemadiff.Object
	tables  []schema.Name // of the target
}

func (r *run) readCatalog(ctx context.Context, side diff.Side, selected []schema.Name) (c catalog, err error) {
	databases := map[string]bool{}
	for _, name := range selected {
		for _, route := range r.plan.Routes(name) {
			databases[[2]schema.Name{diff.Source: name, diff.Target: route.Target}[side].Database] = true
		}
	}
	c.objects = map[string][]schemadiff.Object{}
	for _, database := range slices.Sorted(maps.Keys(databases)) {
		if c.objects[database], err = schemadiff.Objects(ctx, r.db(side), database); err != nil {
			return c, err
		}
		if side == diff.Target {
			tables, err := schema.List(ctx, r.plan.Target, database)
			if err != nil {
				return c, err
			}
			c.tables = append(c.tables, tables...)
		}
	}
	return c, nil
}

func (r *run) compareDefinitions(source, target catalog, visible []schema.Name) {
	for _, t := range r.tables {
		t.triggers = schemadiff.Triggers(target.objects[t.Name().Database], t.Name())
		var findings []result.Finding
		for _, pair := range t.Pairs {
			findings = append(findings, schemadiff.Pair(pair, r.ignored, func(parent schema.Name) schema.Name { return r.targetOf(pair, parent) })...)
			findings = append(findings, schemadiff.CompareObjects(schemadiff.Triggers(source.objects[pair.Source.Name.Database], pair.Source.Name), t.triggers)...)
		}
		t.tally.Schema = r.weigh(findings)
	}
	if r.options.Shard.Holds(0) {
		r.compareDatabases(source, target, visible)
	}
}

// compareDatabases lists the tables that no pair covers. Views, routines and
// events are compared where the job takes a whole database.
func (r *run) compareDatabases(source, target catalog, visible []schema.Name) {
	sources, targets, moves := map[schema.Name]bool{}, map[schema.Name]bool{}, map[string]string{}
	for _, pair := range r.plan.Pairs {
		sources[pair.Source.Name], targets[pair.Route.Target] = true, true
		moves[pair.Source.Name.Database] = pair.Route.Target.Database
	}
	shared, whole := r.plan.Shared(), true
	for _, name := range visible {
		if !sources[name] && (!shared || !targets[name]) {
			r.report.LeftOut = append(r.report.LeftOut, result.Omission{Table: name.String(), Reason: "the job does not select it"})
			delete(moves, name.Database)
			whole = false
		}
	}
	for _, name := range target.tables {
		if whole && !targets[name] && (!shared || !sources[name]) {
			r.report.LeftOut = append(r.report.LeftOut, result.Omission{Table: name.String(), Reason: "only the target has it"})
		}
	}
	var findings []result.Finding
	for _, from := range slices.Sorted(maps.Keys(moves)) {
		findings = append(findings, schemadiff.CompareObjects(schemadiff.Standalone(source.objects[from]), schemadiff.Standalone(target.objects[moves[from]]))...)
	}
	r.report.Schema = r.weigh(findings)
}

// targetOf says where a table that the pair's source refers to would be on the target.
func (r *run) targetOf(pair *plan.Pair, parent schema.Name) schema.Name {
	if routes := r.plan.Routes(parent); len(routes) > 0 {
		return routes[0].Target
	}
	if parent.Database == pair.Source.Name.Database {
		parent.Database = pair.Route.Target.Database
	}
	return parent
}

// weigh drops the findings that merged tables repeat, and makes all count under a strict schema.
func (r *run) weigh(findings []result.Finding) []result.Finding {
	var weighed []result.Finding
	seen := map[result.Finding]bool{}
	for _, finding := range findings {
		if finding.Counts = finding.Counts || r.options.StrictSchema; !seen[finding] {
			weighed, seen[finding] = append(weighed, finding), true
		}
	}
	return weighed
}

// checkDefinitions withdraws the verdict on a table that was altered while it was read.
// Columns that came or went may be all that made its rows differ.
func (r *run) checkDefinitions(ctx context.Context) error {
	for _, t := range r.tables {
		if t.tally.Differences() == 0 {
			continue
		}
		same, err := t.Target.Unchanged(ctx, r.plan.Target)
		for i := 0; same && err == nil && i < len(t.Pairs); i++ {
			same, err = t.Pairs[i].Source.Unchanged(ctx, r.plan.Source)
		}
		if err != nil {
			return fmt.Errorf("read the definition of %s again: %w", t.Name(), err)
		}
		t.altered = !same
	}
	return nil
}
