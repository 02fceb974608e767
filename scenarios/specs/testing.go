// Package specs runs servers, scenarios and the sync inside a user's own tests:
// Ginkgo suites through [Shared], and package testing through [Pair] and [Run].
// What takes a [testing.TB] also takes ginkgo.GinkgoTB().
package specs

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/rowtally/rowtally/engine"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/job/load"
	"github.com/rowtally/rowtally/reports"
	"github.com/rowtally/rowtally/scenarios"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Pair starts a source and a target, until the test ends.
func Pair(t testing.TB, o servers.Options) servers.Pair {
	t.Helper()
	pair, err := servers.StartPair(context.Background(), o)
	must(t, err)
	t.Cleanup(func() { must(t, pair.Close()) })
	return pair
}

// Run runs the scenarios in these files and folders as subtests.
func Run(t *testing.T, runner scenarios.Runner, paths ...string) {
	t.Helper()
	all, err := scenarios.Load(paths...)
	must(t, err)
	for _, s := range all {
		t.Run(s.Name, func(t *testing.T) { play(t.Context(), t, runner, s) })
	}
}

func play(ctx context.Context, t testing.TB, runner scenarios.Runner, s script.Scenario) {
	t.Helper()
	run, err := runner.Run(ctx, []script.Scenario{s})
	must(t, err)
	if ended := run.Scenarios[0]; ended.Verdict == outcome.Skipped {
		t.Skip(ended.Reason)
	} else if ended.Verdict != outcome.Passed {
		var text strings.Builder
		must(t, reports.Write(&text, reports.OfTests(run), reports.Text))
		t.Fatal(text.String())
	}
}

// Sync runs the engine in this process until the test ends, and fails the test
// if it stops with an error. The flags are those of `rowtally sync`. The job
// that it returns suits match.BeInSync and engine.Wait.
func Sync(t testing.TB, source, target conn.Endpoint, flags ...string) job.Job {
	t.Helper()
	j, err := load.Job(load.Input{Args: slices.Concat([]string{"--source", source.URL(), "--target", target.URL()}, flags)})
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() {
		_, err := engine.Run(ctx, j, engine.Options{})
		done <- err
	}()
	t.Cleanup(func() {
		stop()
		must(t, <-done)
	})
	return j
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
