package script

import (
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/userfile"
)

// Scenario is one scenario file.
type Scenario struct {
	Name  string
	File  string
	About string
	Needs Needs
	// SameDatabase puts the target tables beside the source's, on its server.
	SameDatabase bool
	// Generate is the seed of generated tables to add to the source, if any.
	Generate *uint64
	// Setup holds the SQL that builds both sides before the first step.
	Setup []Step
	// Job holds command-line flags, which override Flink, a Flink SQL script.
	Job   []string
	Flink userfile.File
	// JobPlace and FlinkPlace say where the two are in the file.
	JobPlace, FlinkPlace userfile.Place
	// AlsoStopped asks for a second run with StopForChanges set.
	AlsoStopped bool
	// StopForChanges stops a running sync for the steps that write the source.
	StopForChanges bool
	// Timeout bounds each wait for the sync; zero leaves it to the pipeline.
	Timeout time.Duration
	Steps   []Step
}

// Runs lists the ways in which the scenario asks to be run.
func (s Scenario) Runs() []Scenario {
	if !s.AlsoStopped {
		return []Scenario{s}
	}
	s.AlsoStopped = false
	stopped := s
	stopped.Name, stopped.StopForChanges = s.Name+" (stopped)", true
	return []Scenario{s, stopped}
}

// Has reports whether the scenario has a step of one of these kinds.
func (s Scenario) Has(kinds ...Kind) bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return slices.Contains(kinds, step.Kind) })
}

// Side is one of the two servers.
type Side string

// The sides.
const (
	Source Side = "source"
	Target Side = "target"
)

// Step is one action or check. Its kind says which other fields count.
type Step struct {
	Kind  Kind
	Place userfile.Place

	Side     Side
	SQL      []string // scripts, each of one or more statements
	Flags    []string // added to the job's
	Error    []string // texts that the sync's error must hold
	Duration time.Duration
	Rows     []Rows
	Verdict  Verdict
	Workload Workload
}

// Rows are the exact rows, in any order, of a target table or else of a query.
type Rows struct {
	Table string
	Query string
	Side  Side
	Rows  [][]*string // nil is NULL
}

// Verdict is what the checker must say.
type Verdict struct {
	Equal bool
	// Counts holds exact totals by name. If any is given, a kind of difference left out must be 0.
	Counts map[string]int64
}

// Workload is a seeded stream of changes to the source's tables.
type Workload struct {
	Seed    uint64
	Rows    int      // to insert into each table first
	Changes int      // transactions in all
	Writers int      // concurrent sessions
	Tables  []string // empty is every table of the job
	DDL     bool
	// Background keeps writing during the next steps, until one checks or waits.
	Background bool
}
