package checker

import (
	"io"
	"log/slog"
	"time"

	"github.com/rowtally/rowtally/checker/result"
)

// DefaultSamples is how many differing rows of a table a result shows.
const DefaultSamples = 100

// Options shape a verification. The zero value compares everything, once.
type Options struct {
	// Pushdown has the servers compute digests, and reads only the rows behind those that differ.
	Pushdown bool
	// Settle is how long to recheck differing rows while another pipeline catches up.
	Settle time.Duration
	// Where is a SQL condition that selects the rows to compare, on both sides of every table.
	Where string
	// IgnoreColumns are left out: "column", "table.column" or "db.table.column", by either side's names.
	IgnoreColumns []string
	// StrictSchema makes every schema finding a difference.
	StrictSchema bool
	// Shard selects a part of the target tables.
	Shard result.Shard
	// Resume names a file that records what was found equal, so that the same
	// call continues an interrupted run. It is removed when the run ends.
	Resume string
	// Samples caps the differing rows kept for each table; 0 is [DefaultSamples], and less keeps none.
	Samples int
	// Log takes what is worth telling on the way; nil discards it.
	Log *slog.Logger
	// Observe, if set, is called a few times a second and once at the end, never concurrently.
	Observe func(Progress)
}

// Progress says how far a verification has come.
type Progress struct {
	Tables, TablesDone  int
	Rows, EstimatedRows int64 // of the source
	Differences         int64
}

// RepairOptions shape a repair.
type RepairOptions struct {
	Options
	// Script takes the SQL, before anything is applied; nil discards it.
	Script io.Writer
	// Apply runs the SQL on the target, and verifies again.
	Apply bool
	// Confirm, if set, is asked before Apply writes. False leaves the target as it is.
	Confirm func(result.Repair) (bool, error)
}
