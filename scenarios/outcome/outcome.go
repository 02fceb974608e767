// Package outcome holds what a run of scenarios or of the fuzzer found. It is a
// leaf: plain data, which survives a trip through JSON.
package outcome

import (
	"time"

	"github.com/rowtally/rowtally/checker/result"
)

// Verdict is how a scenario, or a whole run, ended.
type Verdict string

// The verdicts. Only a scenario is ever skipped.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Inconclusive means that the scenario could not run, or was interrupted.
	Inconclusive Verdict = "inconclusive"
	Skipped      Verdict = "skipped"
)

// Run is the result of `rowtally test` or `rowtally fuzz`.
type Run struct {
	Verdict  Verdict `json:"verdict"`
	Pipeline string  `json:"pipeline"` // "rowtally" for our own engine
	// SourceVersion and TargetVersion are as the servers spell them.
	SourceVersion string       `json:"sourceVersion"`
	TargetVersion string       `json:"targetVersion"`
	Started       time.Time    `json:"started"`
	Seconds       float64      `json:"seconds"`
	Shard         result.Shard `json:"shard,omitzero"`
	// Selection fingerprints the scenarios before sharding; all shards of one run share it.
	Selection string     `json:"selection,omitempty"`
	Scenarios []Scenario `json:"scenarios"` // the rounds of a fuzz run
	Fuzz      *Fuzz      `json:"fuzz,omitempty"`
	Notes     []string   `json:"notes,omitempty"`
}

// Count is the number of scenarios with this verdict.
func (r Run) Count(v Verdict) int {
	n := 0
	for _, s := range r.Scenarios {
		if s.Verdict == v {
			n++
		}
	}
	return n
}

// Judge is the verdict that the scenarios add up to. A run in which nothing
// passed proves nothing, unless it is a shard, whose merged result decides.
func (r Run) Judge() Verdict {
	switch {
	case r.Count(Failed) > 0:
		return Failed
	case r.Count(Inconclusive) > 0, r.Count(Passed) == 0 && r.Shard.Count < 2:
		return Inconclusive
	}
	return Passed
}

// Fuzz is what a fuzz run did.
type Fuzz struct {
	// Seed is that of the first round; each later round has the next.
	Seed    uint64 `json:"seed"`
	Rounds  int    `json:"rounds"`
	Changes int64  `json:"changes"` // statements that changed rows of the source
	Faults  int    `json:"faults"`
	// Replay is the scenario file written for a failure, and Statements the SQL statements left in it.
	Replay     string `json:"replay,omitempty"`
	Statements int    `json:"statements,omitempty"`
}

// Scenario is the result of one scenario.
type Scenario struct {
	Name    string  `json:"name"`
	File    string  `json:"file,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Reason says why the scenario was skipped.
	Reason  string  `json:"reason,omitempty"`
	Seed    *uint64 `json:"seed,omitempty"` // of a fuzz round
	Seconds float64 `json:"seconds"`
	Changes int64   `json:"changes,omitempty"` // statements of workloads that changed rows
	// Unwritten are the tables in which its workloads changed no row.
	Unwritten []string `json:"unwritten,omitempty"`
	// Steps are those that ran. A failure belongs to the last.
	Steps []Step `json:"steps,omitempty"`
	// Failure is set when the verdict is failed or inconclusive.
	Failure *Failure `json:"failure,omitempty"`
	// Log is the end of the sync's log; it is kept only beside a failure.
	Log string `json:"log,omitempty"`
}

// Step is one step on a scenario's timeline.
type Step struct {
	Kind string `json:"kind"` // as in the file: "start", "source", "kill"
	// Detail is the step's argument, cut short. SQL in it may hold row values.
	Detail  string  `json:"detail,omitempty"`
	Line    int     `json:"line,omitempty"`
	Fault   bool    `json:"fault,omitempty"`
	Start   float64 `json:"start"` // seconds from the scenario's start
	Seconds float64 `json:"seconds"`
}

// FailureKind is a way in which a scenario goes wrong.
type FailureKind string

// The kinds of failure. The last two make a scenario inconclusive.
const (
	WrongRows     FailureKind = "wrong rows"
	WrongVerdict  FailureKind = "wrong verdict"
	WrongError    FailureKind = "wrong error" // another one than expected, or none
	SyncStopped   FailureKind = "sync stopped"
	NeverCaughtUp FailureKind = "never caught up"
	CouldNotRun   FailureKind = "could not run"
	Interrupted   FailureKind = "interrupted"
)

// Failure says where and how a scenario went wrong.
type Failure struct {
	Kind    FailureKind `json:"kind"`
	Line    int         `json:"line,omitempty"` // in Scenario.File
	Message string      `json:"message"`
	Rows    *Rows       `json:"rows,omitempty"`
	// Verification is what the checker said, where it was asked.
	Verification *result.Verification `json:"verification,omitempty"`
}

func (f *Failure) Error() string { return string(f.Kind) + ": " + f.Message }

// Rows sets the rows that a step expected beside those that it found. Of a
// large table they are only the first that differ.
type Rows struct {
	Table    string   `json:"table"` // or the query
	Columns  []string `json:"columns"`
	Expected []Row    `json:"expected"`
	Found    []Row    `json:"found"`
}

// Row is one expected or found row.
type Row struct {
	Values []result.Value `json:"values"`
	// Unmatched marks a row with no partner in the other list.
	Unmatched bool `json:"unmatched,omitempty"`
}
