package scenarios

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/pipeline"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// DefaultParallel is how many scenarios run at once on Rowtally's engine.
const DefaultParallel = 4

// deadAfter is how many scenarios may time out, with none passing, before the rest are given up.
const deadAfter = 2

// Runner runs scenarios on a pair of servers.
type Runner struct {
	Servers  servers.Pair
	Pipeline *pipeline.Pipeline // nil is Rowtally's engine
	Parallel int                // zero leaves it to the pipeline
	Shard    result.Shard
	// Observe, if set, is told of each scenario as it ends, never concurrently.
	Observe func(outcome.Scenario)
}

// Run runs the scenarios: several at once, and then the exclusive ones alone.
// A failed scenario is a result; an error means that the servers are of no use.
func (r Runner) Run(ctx context.Context, all []script.Scenario) (outcome.Run, error) {
	run, err := r.Begin(ctx)
	if err != nil {
		return run, err
	}
	mine, selection := r.selectShard(all)
	run.Shard, run.Selection, run.Scenarios = r.Shard, selection, make([]outcome.Scenario, len(mine))
	var mu sync.Mutex
	playOne := func(i int) {
		mu.Lock()
		dead := isDead(run)
		mu.Unlock()
		ended := outcome.Scenario{Name: mine[i].Name, File: mine[i].File, Verdict: outcome.Skipped, Reason: "the pipeline never caught up in any scenario before"}
		if !dead {
			ended = play.Stage{Servers: r.Servers, Pipeline: r.Pipeline}.Play(ctx, mine[i])
		}
		mu.Lock()
		defer mu.Unlock()
		run.Scenarios[i] = ended
		if r.Observe != nil && ctx.Err() == nil {
			r.Observe(ended)
		}
	}
	var together errgroup.Group
	together.SetLimit(r.parallel())
	var alone []int
	for i, s := range mine {
		if s.Exclusive() {
			alone = append(alone, i)
		} else {
			together.Go(func() error { playOne(i); return nil })
		}
	}
	_ = together.Wait()
	for _, i := range alone {
		playOne(i)
	}
	run.Verdict, run.Seconds = run.Judge(), time.Since(run.Started).Seconds()
	return run, nil
}

// Begin checks the servers, and gives the result of a run that has no scenario yet.
func (r Runner) Begin(ctx context.Context) (outcome.Run, error) {
	run := outcome.Run{Verdict: outcome.Inconclusive, Pipeline: "rowtally", Started: time.Now()}
	if r.Pipeline != nil {
		if run.Pipeline = r.Pipeline.Name; r.Pipeline.Throwaway && !r.Servers.Throwaway() {
			return run, fmt.Errorf("the pipeline %q reconfigures its servers, so it runs only on throwaway ones; pass --mysql in place of named servers", run.Pipeline)
		}
	}
	source, err := describe(ctx, r.Servers.Source)
	if err != nil {
		return run, err
	}
	if !source.On("log_bin") || source.Variables["binlog_format"] != "ROW" {
		return run, fmt.Errorf("the source %s writes no row binlog; start it with --log-bin and --binlog-format=ROW", r.Servers.Source.Endpoint)
	}
	target, err := describe(ctx, r.Servers.Target)
	run.SourceVersion, run.TargetVersion = source.Version, target.Version
	return run, err
}

func describe(ctx context.Context, s *servers.Server) (conn.Server, error) {
	db, err := conn.Open(ctx, s.Endpoint)
	if err != nil {
		return conn.Server{}, err
	}
	return db.Server, db.Close()
}

func (r Runner) parallel() int {
	if r.Pipeline != nil {
		return max(1, cmp.Or(r.Parallel, r.Pipeline.Parallel))
	}
	return max(1, cmp.Or(r.Parallel, DefaultParallel))
}

// selectShard splits by name, so that the order of the paths does not matter.
func (r Runner) selectShard(all []script.Scenario) (mine []script.Scenario, fingerprint string) {
	sorted := slices.SortedStableFunc(slices.Values(all), func(a, b script.Scenario) int { return strings.Compare(a.Name, b.Name) })
	names := sha256.New()
	for i, s := range sorted {
		fmt.Fprintf(names, "%q", s.Name)
		if r.Shard.Holds(i) {
			mine = append(mine, s)
		}
	}
	return mine, fmt.Sprintf("%.8x", names.Sum(nil))
}

// isDead reports whether the pipeline does nothing, so that every further scenario would only wait out its timeout.
func isDead(run outcome.Run) bool {
	timeouts := 0
	for _, s := range run.Scenarios {
		if s.Failure != nil && s.Failure.Kind == outcome.NeverCaughtUp {
			timeouts++
		}
	}
	return timeouts >= deadAfter && timeouts == run.Count(outcome.Failed) && run.Count(outcome.Passed) == 0
}
