package play

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/script"
)

func (p *player) workload(ctx context.Context, step script.Step) error {
	resolved, err := p.sandbox.Plan(ctx, p.flags)
	if err != nil {
		return err
	}
	config := workload.Config{Workload: step.Workload, DB: p.sandbox.Source.DB, Database: p.sandbox.Source.Database, Turn: &p.turn}
	config.DDL = config.DDL && p.Pipeline.Claims(script.DDL)
	config.Record = func(statements []string) {
		p.Record(script.Step{Kind: script.OnSource, Side: script.Source, SQL: statements})
	}
	for _, pair := range resolved.Pairs {
		if len(config.Tables) == 0 && pair.Source.Name.Database == config.Database {
			config.Names = append(config.Names, pair.Source.Name)
		}
		if pair.Upsert() || pair.Listed() {
			config.Fixed = append(config.Fixed, pair.Source.Name)
		}
	}
	for _, table := range config.Tables {
		config.Names = append(config.Names, schema.Name{Database: config.Database, Table: table})
	}
	if len(config.Names) == 0 {
		return errors.New("the job has no table in the source's database for the workload to write")
	}
	run, err := workload.Start(ctx, config)
	if err != nil {
		return err
	}
	if config.Background {
		p.background = append(p.background, run)
		return nil
	}
	return p.finish(run)
}

func (p *player) finish(run *workload.Run) error {
	changes, err := run.Finish()
	for _, name := range run.Names {
		p.changes[name.Table] += changes[name.Table]
	}
	return err
}

// countChanges also names the tables of which the workloads prove nothing.
func (p *player) countChanges() {
	for _, table := range slices.Sorted(maps.Keys(p.changes)) {
		if p.result.Changes += p.changes[table]; p.changes[table] == 0 {
			p.result.Unwritten = append(p.result.Unwritten, table)
		}
	}
}

func (p *player) finishWorkloads() (err error) {
	for _, run := range p.background {
		err = cmp.Or(err, p.finish(run))
	}
	p.background = nil
	return err
}
