// Package finding holds what a preflight learns about a job.
package finding

import (
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// Severity says whether a finding stops the job.
type Severity string

// The severities.
const (
	Blocker Severity = "blocker" // the job would fail, or leave a wrong target
	Warning Severity = "warning" // the job runs as things stand
)

// Finding is one problem and its fix.
type Finding struct {
	Severity Severity `json:"severity"`
	Check    string   `json:"check"`
	// Table is zero when the finding is about a server or the whole job.
	Table   schema.Name `json:"table,omitzero"`
	Message string      `json:"message"`
	// Examples quote values of rows. No other field does.
	Examples []string `json:"examples,omitempty"`
	Fix      string   `json:"fix"`
}

// Report says whether a job will work, and what it would do.
type Report struct {
	Source Server `json:"source"`
	Target Server `json:"target"`
	// Position is the end of the source's binlog; it is zero if that cannot be read.
	Position position.Position `json:"sourcePosition,omitzero"`
	Findings []Finding         `json:"findings"` // blockers first
	Tables   []Table           `json:"tables"`
	// Unused lists the options of a job file that mean nothing here.
	Unused  []string      `json:"unusedOptions,omitempty"`
	Elapsed time.Duration `json:"elapsedNs"`
}

// Blocked reports whether any finding is a blocker.
func (r Report) Blocked() bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Severity == Blocker })
}

// Server identifies one side.
type Server struct {
	Address string `json:"address"`
	Version string `json:"version"`
	UUID    string `json:"uuid"`
}

// Table is what a sync would do with one pair of tables.
type Table struct {
	Source         schema.Name `json:"source"`
	Target         schema.Name `json:"target"`
	Engine         string      `json:"engine"`
	EstimatedRows  int64       `json:"estimatedRows"`
	EstimatedBytes int64       `json:"estimatedBytes"`
	// Action, Chunking and Locking are phrases for people. The last two are empty if nothing is copied.
	Action   string `json:"action"`
	Chunking string `json:"chunking,omitempty"`
	Locking  string `json:"locking,omitempty"`
	// CascadeGroup numbers, from 1, the tables that cascading foreign keys tie together.
	CascadeGroup int `json:"cascadeGroup,omitempty"`
	// UpsertKey is the declared sink key; it is empty in mirror mode.
	UpsertKey []string `json:"upsertKey,omitempty"`
	// Hidden counts the source rows that the upsert key would hide. In a shard
	// merge, the first pair holds the count for all.
	Hidden int64 `json:"hidden"`
}
