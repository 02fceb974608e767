package fuzz

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/play"
	"github.com/rowtally/rowtally/scenarios/internal/workload"
	"github.com/rowtally/rowtally/scenarios/outcome"
	"github.com/rowtally/rowtally/scenarios/script"
)

// shrinkSettle shortens another pipeline's grace, since most candidates wait it out.
const shrinkSettle = 400 * time.Millisecond

// repeats is how often a candidate must fail, so that shrinking does not turn a sure failure into a race.
const repeats = 3

// shrinker holds the smallest scenario so far that fails as the round did.
type shrinker struct {
	best  script.Scenario
	fails func(script.Scenario) bool
}

// shrink gives the smallest scenario that it found in time; that may be the round itself.
func shrink(ctx context.Context, stage play.Stage, round script.Scenario, flat []script.Step, failed outcome.Scenario, limit time.Duration) script.Scenario {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if stage.Pipeline != nil {
		hasty := *stage.Pipeline
		hasty.Settle = min(hasty.Settle, shrinkSettle)
		stage.Pipeline = &hasty
	}
	s := &shrinker{best: round, fails: func(candidate script.Scenario) bool {
		return ctx.Err() == nil && fair(candidate.Steps) && symptom(stage.Play(ctx, candidate)) == symptom(failed)
	}}
	spelledOut := round
	spelledOut.Setup = []script.Step{round.Setup[0]}
	spelledOut.Setup[0].SQL = append([]string{workload.Session}, round.Setup[0].SQL...)
	spelledOut.Steps = append(slices.DeleteFunc(flat, func(step script.Step) bool { return step.Kind == script.ExpectSynced }), script.Step{Kind: script.ExpectSynced})
	calm := spelledOut
	calm.Steps = slices.Clone(calm.Steps)
	for i, step := range calm.Steps {
		if step.Kind == script.Spawn {
			calm.Steps[i].Kind = script.Start
		}
	}
	// A race may need the concurrent writers; then the round's own steps are shrunk.
	if s.try(calm) || s.try(spelledOut) {
		s.keepOneTable(failed.Failure)
		s.dropTables()
	}
	s.shrinkSteps()
	return s.best
}

func (s *shrinker) try(candidate script.Scenario) bool {
	for range repeats {
		if !s.fails(candidate) {
			return false
		}
	}
	s.best = candidate
	return true
}

func (s *shrinker) trySteps(steps []script.Step) bool {
	candidate := s.best
	candidate.Steps = steps
	return s.try(candidate)
}

var (
	createsTable = regexp.MustCompile(`^CREATE TABLE (\w+) \(`)
	namesTable   = regexp.MustCompile("`[^`]+`")
)

// keepOneTable tries the likeliest big cut first: most failures need one generated table.
func (s *shrinker) keepOneTable(failure *outcome.Failure) {
	for _, create := range s.best.Setup[0].SQL {
		match := createsTable.FindStringSubmatch(create)
		if match == nil || !suspects(failure, match[1]) {
			continue
		}
		candidate := s.best
		candidate.Setup = []script.Step{{Kind: script.OnSource, Side: script.Source, SQL: []string{workload.Session, create}}}
		candidate.Job = slices.DeleteFunc(slices.Clone(candidate.Job), func(flag string) bool {
			return strings.HasPrefix(flag, "--upsert-key=") && !strings.HasPrefix(flag, "--upsert-key="+match[1]+"=")
		})
		candidate.Steps = onlyWriting(candidate.Steps, []string{conn.Quote(match[1])})
		if s.try(candidate) {
			return
		}
	}
}

// dropTables removes all the changes of a table at once, which suits a user's schema of many.
func (s *shrinker) dropTables() {
	var tables []string
	for _, step := range s.best.Steps {
		for _, statement := range step.SQL {
			if table := namesTable.FindString(statement); table != "" && !slices.Contains(tables, table) {
				tables = append(tables, table)
			}
		}
	}
	minimize(tables, func(rest []string) bool { return s.trySteps(onlyWriting(s.best.Steps, rest)) })
}

// onlyWriting keeps the statements on these quoted tables, and the steps that are not SQL.
func onlyWriting(steps []script.Step, tables []string) (kept []script.Step) {
	for _, step := range steps {
		step.SQL = slices.DeleteFunc(slices.Clone(step.SQL), func(statement string) bool {
			first := namesTable.FindString(statement)
			return first != "" && !slices.Contains(tables, first)
		})
		if step.Kind != script.OnSource || slices.ContainsFunc(step.SQL, namesTable.MatchString) {
			kept = append(kept, step)
		}
	}
	return kept
}

// suspects reports whether the failure names the table, or none.
func suspects(failure *outcome.Failure, table string) bool {
	if v := failure.Verification; v != nil {
		return slices.ContainsFunc(v.Tables, func(t result.Table) bool { return t.Verdict != result.Equal && strings.HasSuffix(t.Target, "."+table) })
	}
	named := func(t workload.Table) bool { return strings.Contains(failure.Message, t.Name) }
	return strings.Contains(failure.Message, table) || !slices.ContainsFunc(workload.Tables(0), named)
}

// shrinkSteps removes steps, then statements within those that are left, for as long as that helps.
func (s *shrinker) shrinkSteps() {
	for before := -1; before != len(s.best.Steps)+statements(s.best); {
		before = len(s.best.Steps) + statements(s.best)
		steps, check := s.best.Steps[:len(s.best.Steps)-1], s.best.Steps[len(s.best.Steps)-1:]
		minimize(steps, func(rest []script.Step) bool { return s.trySteps(slices.Concat(rest, check)) })
		for i, step := range s.best.Steps {
			minimize(step.SQL, func(statements []string) bool {
				steps := slices.Clone(s.best.Steps)
				steps[i].SQL = statements
				return s.trySteps(steps)
			})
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

// fair reports whether a correct sync would pass these steps: it runs at each
// check, no binlog that it needs is purged, and no transaction is left open.
func fair(steps []script.Step) bool {
	running := false
	waits := func(i int) bool { return i >= 0 && i < len(steps) && steps[i].Kind == script.Wait }
	for i, step := range steps {
		switch step.Kind {
		case script.Start, script.Spawn:
			running = true
		case script.Stop, script.Kill:
			running = false
		case script.ExpectSynced:
			if !running {
				return false
			}
		case script.Purge:
			if !running || !waits(i-1) || !waits(i+1) {
				return false
			}
		case script.OnSource:
			if last := step.SQL[len(step.SQL)-1]; step.SQL[0] == "BEGIN" && last != "COMMIT" && last != "ROLLBACK" {
				return false
			}
		}
	}
	return steps[len(steps)-1].Kind == script.ExpectSynced
}

var particulars = regexp.MustCompile(`\S*[\d'"]\S*`)

// symptom tells one bug from another, so that shrinking does not drift.
func symptom(s outcome.Scenario) string {
	switch {
	case s.Verdict != outcome.Failed:
		return ""
	case s.Failure.Kind == outcome.SyncStopped:
		words := strings.Fields(particulars.ReplaceAllString(s.Failure.Message, ""))
		return "stopped: " + strings.Join(words[max(0, len(words)-3):], " ")
	}
	return string(s.Failure.Kind)
}
