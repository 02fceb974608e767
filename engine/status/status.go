// Package status holds what a sync says about itself.
package status

import (
	"time"

	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// Phase is how far a table, or a whole run, has come.
type Phase string

// The phases. A table's stored phase is one of the first five.
const (
	Pending   Phase = "pending" // no row has been copied yet
	Copying   Phase = "copying"
	Indexing  Phase = "indexing" // the rows are there; indexes are being built
	Following Phase = "following"
	Gone      Phase = "gone" // the source table was dropped or renamed

	Starting Phase = "starting"
	Standby  Phase = "standby" // another run owns the tables
	Retrying Phase = "retrying"
	Stopped  Phase = "stopped"
)

// Report is the state of a job: live from a run, or as stored on the target.
type Report struct {
	Phase Phase `json:"phase"`
	// Source is the end of the source's binlog when it was last read.
	Source  position.Position `json:"sourcePosition"`
	Tables  []Table           `json:"tables"`
	Retries int               `json:"retries"`
	Elapsed time.Duration     `json:"elapsedNs"`
}

// Table is the state of one pair of tables.
type Table struct {
	Source schema.Name `json:"source"`
	Target schema.Name `json:"target"`
	Phase  Phase       `json:"phase"`
	// Running says that a live run owns the table.
	Running  bool              `json:"running"`
	Position position.Position `json:"position"`
	// Lag is the age of the last applied transaction; it is zero when caught up.
	Lag time.Duration `json:"lagNs"`
	// FullCopy says that a copy of the whole table backs the position.
	FullCopy bool `json:"fullCopy"`
	// Rows is how many source rows the target stands for; EstimatedRows is the source's own guess.
	Rows          int64 `json:"rows"`
	EstimatedRows int64 `json:"estimatedRows"`
	// Hidden counts rows that a newer row with the same upsert key hides.
	Hidden int64 `json:"hidden"`
	// Copied and Changes count what this run did: rows copied, and row changes applied.
	Copied  int64 `json:"copied"`
	Changes int64 `json:"changes"`
}
