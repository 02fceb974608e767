// Package play runs one scenario: it opens a sandbox, sees whether the
// scenario's needs are met (needs.go), readies the tables and the sync
// (prepare.go), takes the steps (steps.go, workload.go, faults.go, checks.go)
// within their time (timeouts.go), and tells how it went (result.go).
package play

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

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
	if err := p.setUp(ctx); err != nil {
		return err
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
