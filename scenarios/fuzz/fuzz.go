// Package fuzz looks for lost rows with generated scenarios.
//
// Each round is a scenario drawn from one seed (round.go). The first that fails
// is cut down (shrink.go, tables.go) for as long as it fails fairly and in the same
// way (candidate.go), and written as a file that `rowtally test` replays (replay.go).
package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// DefaultShrinkTime bounds the shrinking of a failure.
const DefaultShrinkTime = time.Minute

// Options shape a fuzz run.
type Options struct {
	// Seed is that of the first round; each later round has the next.
	Seed uint64
	// Duration is how long to start new rounds. There is always one.
	Duration time.Duration
	// Schema is SQL that builds the source, in place of generated tables.
	Schema *userfile.File
	// Job holds job flags, such as upsert keys for Schema.
	Job        []string
	ShrinkTime time.Duration
	Dir        string // where a failure's scenario file goes; default is the current folder
	Log        *slog.Logger
}

// Run plays rounds until one fails or the time is over. The servers must be idle.
func Run(ctx context.Context, runner scenarios.Runner, o Options) (outcome.Run, error) {
	o.Log = cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	if o.Schema != nil {
		if statement := script.OtherDatabase(o.Schema.Text); statement != "" {
			return outcome.Run{}, fmt.Errorf("%s: remove %.60q; each round builds the tables in a database of its own", o.Schema.Name, statement)
		}
	}
	run, err := runner.Begin(ctx)
	if err != nil {
		return run, err
	}
	run.Fuzz = &outcome.Fuzz{Seed: o.Seed}
	stage := play.Stage{Servers: runner.Servers, Pipeline: runner.Pipeline}
	if !stage.Servers.Throwaway() {
		run.Notes = append(run.Notes, "server restarts, binlog rotation and purge were left out: these are not throwaway servers")
	}
	for seed := o.Seed; ; seed++ {
		round := draw(seed, stage, o)
		ended, flat := record(ctx, stage, round)
		ended.Seed = &seed
		tally(run.Fuzz, ended)
		if runner.Observe != nil && ctx.Err() == nil {
			runner.Observe(ended)
		}
		if ended.Verdict == outcome.Failed {
			o.Log.Info("shrinking the failure", "seed", seed, "kind", ended.Failure.Kind)
			small := shrink(ctx, stage, round, flat, ended, cmp.Or(o.ShrinkTime, DefaultShrinkTime))
			ended, err = keep(ctx, stage, small, ended, o.Dir, run.Fuzz)
		}
		run.Scenarios = append(run.Scenarios, ended)
		if ended.Verdict != outcome.Passed || time.Since(run.Started) >= o.Duration {
			break
		}
	}
	if err != nil {
		run.Notes = append(run.Notes, "the scenario file could not be written: "+err.Error())
	}
	run.Verdict, run.Seconds = run.Judge(), time.Since(run.Started).Seconds()
	return run, nil
}

func tally(f *outcome.Fuzz, round outcome.Scenario) {
	f.Rounds++
	f.Changes += round.Changes
	for _, step := range round.Steps {
		if step.Fault {
			f.Faults++
		}
	}
}

// record plays a round, and also gives the steps that ran, with each workload spelled out as SQL.
func record(ctx context.Context, stage play.Stage, round script.Scenario) (outcome.Scenario, []script.Step) {
	var (
		mu   sync.Mutex
		flat []script.Step
	)
	stage.Record = func(step script.Step) {
		mu.Lock()
		defer mu.Unlock()
		flat = append(flat, step)
	}
	ended := stage.Play(ctx, round)
	return ended, flat
}
