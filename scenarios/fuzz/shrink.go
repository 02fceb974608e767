package fuzz

import (
	"context"
	"slices"
	"time"

	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// shrinkSettle shortens another pipeline's grace, since most candidates wait it out.
const shrinkSettle = 400 * time.Millisecond

// odds are how often a candidate must fail, and how often it may pass meanwhile.
type odds struct{ fails, passes int }

var (
	// sure keeps shrinking from turning a steady failure into a race.
	sure = odds{fails: 3}
	// hasty is for a run of cuts whose end is then checked.
	hasty = odds{fails: 1}
	// racy lets a race be shrunk, but not made ever rarer.
	racy = odds{fails: 2, passes: 2}
)

// shrinker holds the smallest scenario so far that fails as the round did.
type shrinker struct {
	best  script.Scenario
	fails func(script.Scenario) bool
	odds  odds
}

// shrink gives the smallest scenario that it found in time; that may be the round itself.
//
// A failure that comes back with one step at a time is shrunk as SQL. Any other
// is a race, which takes a stream of writes at the right moment, whatever they
// are: its workloads stay, and are made smaller.
func shrink(ctx context.Context, stage play.Stage, round script.Scenario, flat []script.Step, failed outcome.Scenario, limit time.Duration) script.Scenario {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if stage.Pipeline != nil {
		impatient := *stage.Pipeline
		impatient.Settle = min(impatient.Settle, shrinkSettle)
		stage.Pipeline = &impatient
	}
	s := &shrinker{best: round, odds: sure, fails: func(candidate script.Scenario) bool {
		return ctx.Err() == nil && fair(candidate.Steps) && symptom(stage.Play(ctx, candidate)) == symptom(failed)
	}}
	if !s.try(inSequence(round, flat)) {
		ran := endingInCheck(round.Steps[:max(0, len(failed.Steps)-len(round.Setup))])
		if !s.trySteps(ran) {
			s.odds = racy
			s.trySteps(ran)
		}
	}
	s.quickly(ctx, func() { s.shrinkTables(writtenTables(flat), failed) })
	for before := ""; before != s.best.YAML(); {
		before = s.best.YAML()
		s.quickly(ctx, s.shrinkSteps)
		s.quickly(ctx, s.shrinkStatements)
		s.with(sure, s.shrinkWorkloads) // smaller numbers are not worth a rarer race
	}
	return s.best
}

// inSequence is the round as it ran, with its workloads as SQL and a wait after each start.
func inSequence(round script.Scenario, flat []script.Step) script.Scenario {
	round.Setup = slices.Clone(round.Setup)
	round.Setup[0].SQL = append([]string{workload.Session}, round.Setup[0].SQL...)
	round.Steps = endingInCheck(flat)
	for i, step := range round.Steps {
		if step.Kind == script.Spawn {
			round.Steps[i].Kind = script.Start
		}
	}
	return round
}

// endingInCheck is a copy of the steps whose last is a check.
func endingInCheck(steps []script.Step) []script.Step {
	steps = slices.Clone(steps)
	if len(steps) == 0 || steps[len(steps)-1].Kind != script.ExpectSynced {
		steps = append(steps, script.Step{Kind: script.ExpectSynced})
	}
	return steps
}

func (s *shrinker) try(candidate script.Scenario) bool {
	for left := s.odds; left.fails > 0; {
		if s.fails(candidate) {
			left.fails--
		} else if left.passes--; left.passes < 0 {
			return false
		}
	}
	s.best = candidate
	return true
}

func (s *shrinker) with(o odds, cut func()) {
	defer func(usual odds) { s.odds = usual }(s.odds)
	s.odds = o
	cut()
}

// quickly plays each candidate of a steady failure once. If the end result is not steady, it starts over with care.
func (s *shrinker) quickly(ctx context.Context, cut func()) {
	if before := s.best; s.odds == sure {
		s.with(hasty, cut)
		if s.best.YAML() == before.YAML() || s.try(s.best) || ctx.Err() != nil {
			return
		}
		s.best = before
	}
	cut()
}

func (s *shrinker) trySteps(steps []script.Step) bool {
	candidate := s.best
	candidate.Steps = steps
	return s.try(candidate)
}

func (s *shrinker) tryStep(i int, step script.Step) bool {
	return s.trySteps(slices.Replace(slices.Clone(s.best.Steps), i, i+1, step))
}

func (s *shrinker) shrinkSteps() {
	steps, check := s.best.Steps[:len(s.best.Steps)-1], s.best.Steps[len(s.best.Steps)-1:]
	minimize(steps, func(rest []script.Step) bool { return s.trySteps(slices.Concat(rest, check)) })
}

func (s *shrinker) shrinkStatements() {
	for i, step := range s.best.Steps {
		minimize(step.SQL, func(rest []string) bool {
			step.SQL = rest
			return s.tryStep(i, step)
		})
	}
}

// workloadCuts make a workload smaller. One in the background writes on with no changes of its own.
var workloadCuts = []func(*script.Workload){
	func(w *script.Workload) { w.DDL = false },
	func(w *script.Workload) { w.Changes = 0 },
	func(w *script.Workload) { w.Changes /= 2 },
	func(w *script.Workload) { w.Rows /= 2 },
	func(w *script.Workload) { w.Writers = min(w.Writers, 1) },
}

func (s *shrinker) shrinkWorkloads() {
	for i := range s.best.Steps {
		for _, cut := range workloadCuts {
			step := s.best.Steps[i]
			if cut(&step.Workload); step.Argument() != s.best.Steps[i].Argument() {
				s.tryStep(i, step)
			}
		}
	}
}

// minimize removes ever smaller runs of items while accept takes what is left. It never offers nothing.
func minimize[T any](items []T, accept func([]T) bool) {
	for size := len(items) / 2; size > 0; size /= 2 {
		for end := len(items); end > 0; end -= size {
			rest := slices.Concat(items[:max(0, end-size)], items[end:])
			if len(rest) > 0 && accept(rest) {
				items = rest
			}
		}
	}
}
