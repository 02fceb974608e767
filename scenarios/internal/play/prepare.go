package play

import (
	"context"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/driver"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/script"
)

// setUp builds the tables of both sides.
func (p *player) setUp(ctx context.Context) error {
	setup := p.scenario.Setup
	if seed := p.scenario.Generate; seed != nil {
		generated := script.Step{Kind: script.OnSource, Side: script.Source}
		for _, table := range workload.Tables(*seed) {
			generated.SQL = append(generated.SQL, table.Create)
		}
		setup = append([]script.Step{generated}, setup...)
	}
	for _, step := range setup {
		if err := p.timed(step, func() error { return p.exec(ctx, step) }); err != nil {
			return err
		}
	}
	return nil
}

// prepare readies the sync and the history, once the tables exist.
func (p *player) prepare(ctx context.Context) error {
	if p.Pipeline == nil {
		p.engine = &driver.Engine{Sandbox: p.sandbox}
		p.sync = p.engine
	}
	resolved, err := p.sandbox.Plan(ctx, nil)
	switch {
	case p.Pipeline == nil && (err == nil || p.mayLackTables()):
		return p.watch(ctx)
	case err != nil:
		return p.scenario.JobPlace.Errorf("the job: %w", err)
	}
	if err := p.claimed(p.needsOfTables(resolved)); err != nil {
		return err
	}
	external, err := driver.NewExternal(ctx, p.Pipeline, p.sandbox, resolved.Pairs)
	if err != nil {
		return err
	}
	p.sync = external
	return p.watch(ctx)
}

// mayLackTables reports whether a job that does not fit the first tables can be meant so.
func (p *player) mayLackTables() bool {
	s := p.scenario
	return s.Has(script.ExpectError) || s.Alters("") || !s.Has(script.Start, script.Spawn, script.Once, script.Restart) ||
		slices.ContainsFunc(s.Steps, func(step script.Step) bool { return len(step.Flags) > 0 || step.Kind == script.OnTarget })
}

// watch records the history of each table to which the job, or a step's flags, give an upsert key.
func (p *player) watch(ctx context.Context) error {
	if !p.scenario.Has(script.ExpectSynced) {
		return nil
	}
	var tables []*schema.Table
	for i, step := range append([]script.Step{{}}, p.scenario.Steps...) {
		if i > 0 && len(step.Flags) == 0 {
			continue
		}
		resolved, err := p.sandbox.Plan(ctx, step.Flags)
		if err != nil { // the tables may come later, or the step may expect this error
			continue
		}
		for _, pair := range resolved.Pairs {
			name := pair.Source.Name
			if pair.Upsert() && !p.scenario.Alters(name.Table) && !slices.ContainsFunc(tables, func(t *schema.Table) bool { return t.Name == name }) {
				tables = append(tables, pair.Source)
			}
		}
	}
	return p.history.Watch(ctx, p.sandbox.Source.DB, p.sandbox.Name+"_history", tables)
}
