// Package play runs one scenario: it opens a sandbox, sees whether the
// scenario's needs are met (needs.go), takes the steps (steps.go, workload.go,
// faults.go, checks.go) within their time (timeouts.go), and tells how it went.
package play

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios/internal/driver"
	"github.com/rowtally/rowtally/scenarios/internal/judge"
	"github.com/rowtally/rowtally/scenarios/internal/sandbox"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/pipeline"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Stage is what scenarios are played on.
type Stage struct {
	Servers  servers.Pair
	Pipeline *pipeline.Pipeline // nil is Rowtally's engine
	// Record, if set, is given the steps as they happen, with a workload as its
	// statements. It is called from several goroutines.
	Record func(script.Step)
}

// player is a scenario in progress.
type player struct {
	Stage
	scenario script.Scenario
	result   outcome.Scenario
	began    time.Time

	sandbox *sandbox.Sandbox
	sync    driver.Driver
	engine  *driver.Engine // nil for another pipeline
	history judge.History

	flags      []string // of the latest start
	copying    bool     // the sync may take a snapshot before it next catches up
	parked     bool     // the sync is stopped only for the source's changes
	stalls     []func()
	background []*workload.Run
	changes    map[string]int64 // of all workloads, by table
	turn       sync.Mutex       // of all workloads
}

// skipped is the reason for not running a scenario.
type skipped string

func (s skipped) Error() string { return string(s) }

// Play runs the scenario. An exclusive one must have the servers to itself.
func (s Stage) Play(ctx context.Context, scenario script.Scenario) outcome.Scenario {
	p := &player{Stage: s, scenario: scenario, began: time.Now(), copying: true, changes: map[string]int64{}}
	p.result = outcome.Scenario{Name: scenario.Name, File: scenario.File, Verdict: outcome.Passed}
	if p.Record == nil {
		p.Record = func(script.Step) {}
	}
	err := p.admit()
	if err == nil {
		p.sandbox, err = sandbox.Open(ctx, s.Servers, scenario)
	}
	if err != nil {
		p.conclude(ctx, err)
	} else {
		p.conclude(ctx, p.play(ctx))
		if err := p.close(ctx); err != nil && p.result.Failure == nil {
			p.conclude(ctx, fmt.Errorf("clean up: %w", err))
		}
	}
	p.countChanges()
	p.result.Seconds = time.Since(p.began).Seconds()
	return p.result
}

func (p *player) play(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx) // ends the background workloads
	defer cancel()
	if err := p.checkServers(); err != nil {
		return err
	}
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
	if err := p.prepare(ctx); err != nil {
		return err
	}
	for _, step := range p.scenario.Steps {
		if err := p.timed(step, func() error { return p.step(ctx, step) }); err != nil {
			return err
		}
	}
	return cmp.Or(p.finishWorkloads(), p.sync.Check())
}

// prepare readies the sync and the history, once the tables exist.
func (p *player) prepare(ctx context.Context) error {
	if p.Pipeline == nil {
		p.engine = &driver.Engine{Sandbox: p.sandbox}
		p.sync = p.engine
	}
	resolved, err := p.sandbox.Plan(ctx, nil)
	switch {
	case err != nil && p.Pipeline == nil && p.mayLackTables():
		return ctx.Err()
	case err != nil:
		return p.scenario.JobPlace.Errorf("the job: %w", err)
	case p.Pipeline == nil:
		return p.watch(ctx, resolved)
	}
	if err := p.claimed(p.needsOfTables(resolved)); err != nil {
		return err
	}
	external, err := driver.NewExternal(ctx, p.Pipeline, p.sandbox, resolved.Pairs)
	if err != nil {
		return err
	}
	p.sync = external
	return p.watch(ctx, resolved)
}

// mayLackTables reports whether a job that does not fit the first tables can be meant so.
func (p *player) mayLackTables() bool {
	s := p.scenario
	return s.Has(script.ExpectError) || s.Alters("") || !s.Has(script.Start, script.Spawn, script.Once, script.Restart) ||
		slices.ContainsFunc(s.Steps, func(step script.Step) bool { return len(step.Flags) > 0 || step.Kind == script.OnTarget })
}

func (p *player) watch(ctx context.Context, resolved *plan.Plan) error {
	var tables []*schema.Table
	for _, pair := range resolved.Pairs {
		if pair.Upsert() && p.scenario.Has(script.ExpectSynced) && !p.scenario.Alters(pair.Source.Name.Table) && !slices.Contains(tables, pair.Source) {
			tables = append(tables, pair.Source)
		}
	}
	return p.history.Watch(ctx, p.sandbox.Source.DB, p.sandbox.Name+"_history", tables)
}

// timed runs a step and puts it on the timeline.
func (p *player) timed(step script.Step, run func() error) error {
	start := time.Now()
	err := run()
	detail := []rune(strings.Join(strings.Fields(step.Argument()), " "))
	if len(detail) > 120 {
		detail = append(detail[:119], '…')
	}
	p.result.Steps = append(p.result.Steps, outcome.Step{
		Kind: string(step.Kind), Detail: string(detail), Line: step.Place.Line, Fault: step.Kind.Fault(),
		Start: start.Sub(p.began).Seconds(), Seconds: time.Since(start).Seconds(),
	})
	return err
}

func (p *player) conclude(ctx context.Context, err error) {
	if reason, ok := errors.AsType[skipped](err); ok {
		p.result.Verdict, p.result.Reason, p.result.Steps = outcome.Skipped, string(reason), nil
		return
	}
	failure, failed := errors.AsType[*outcome.Failure](err)
	switch {
	case err == nil:
		return
	case ctx.Err() != nil:
		p.result.Verdict, failure = outcome.Inconclusive, &outcome.Failure{Kind: outcome.Interrupted, Message: "the run was stopped"}
	case failed:
		p.result.Verdict = outcome.Failed
	default:
		p.result.Verdict, failure = outcome.Inconclusive, &outcome.Failure{Kind: outcome.CouldNotRun, Message: err.Error()}
	}
	if placed, ok := errors.AsType[*userfile.Error](err); ok && placed.Place.File == p.scenario.File {
		failure.Line, failure.Message = placed.Place.Line, placed.Err.Error()
	} else if steps := p.result.Steps; len(steps) > 0 {
		failure.Line = steps[len(steps)-1].Line
	}
	p.result.Failure = failure
}

func (p *player) close(ctx context.Context) error {
	_ = p.finishWorkloads() // they were cancelled
	if p.result.Failure != nil {
		if external, ok := p.sync.(*driver.External); ok {
			external.Logs(ctx)
		}
		p.result.Log = p.sandbox.LogTail()
	}
	if p.sync != nil {
		_ = p.resume()
		p.sync.Close()
	}
	return p.sandbox.Close()
}
