package job

import (
	"time"

	"github.com/rowtally/rowtally/engine/conn"
)

// Defaults of a job.
const (
	DefaultStateDB    = "rowtally"
	DefaultChunkSize  = 50_000
	DefaultThreads    = 4
	DefaultHeartbeat  = 5 * time.Second
	DefaultMaxRetries = 20
)

// Job is one source server, one target server, and the tables between them.
// The zero value of every setting means its default.
type Job struct {
	Name           string
	Source, Target conn.Endpoint
	// Flows select the tables. With none, the job mirrors every base table of
	// the source's database into the target's.
	Flows []Flow

	Existing      Existing
	SchemaChanges SchemaChanges
	Threads       int
	StateDB       string
	// ServerIDs is the range from which the binlog reader takes its id; zero picks one at random.
	ServerIDs [2]uint32
	// TimeZone is the zone in which a TIMESTAMP lands in a DATETIME column; nil is UTC.
	TimeZone   *time.Location
	Heartbeat  time.Duration
	MaxRetries int // attempts in a row without progress; negative means none
	Limits     Limits
	// LockNonTransactional allows a table such as MyISAM to be locked for its whole copy.
	LockNonTransactional bool
	// Recopy names source tables, or globs, to copy again at the start of the run.
	Recopy []string
	// Unused lists the options of a job file that mean nothing here. One that
	// another option overrules is followed by the reason, in parentheses.
	Unused []string

	router *router
}

// Limits spare the source while rows are read from it.
type Limits struct {
	RowsPerSecond int
	// MaxLoad pauses reading while a global status variable is above its value.
	MaxLoad map[string]int64
}

// Existing says what to do when a snapshot would land on rows in the target.
type Existing string

// The values of [Existing].
const (
	Refuse   Existing = "refuse"
	Truncate Existing = "truncate"
	Keep     Existing = "keep"
)

// SchemaChanges says what to do at a schema change of a synced table.
type SchemaChanges string

// The values of [SchemaChanges].
const (
	FollowChanges SchemaChanges = "follow"
	StopAtChanges SchemaChanges = "stop"
)

// WithDefaults fills in every setting that was left zero, and indexes the flows
// so that [Job.Routes] is quick. Call it again after changing the job.
func (j Job) WithDefaults() Job {
	set := func(field *int, value int) {
		if *field == 0 {
			*field = value
		}
	}
	set(&j.Threads, DefaultThreads)
	set(&j.MaxRetries, DefaultMaxRetries)
	if j.Existing == "" {
		j.Existing = Refuse
	}
	if j.SchemaChanges == "" {
		j.SchemaChanges = FollowChanges
	}
	if j.StateDB == "" {
		j.StateDB = DefaultStateDB
	}
	if j.Heartbeat == 0 {
		j.Heartbeat = DefaultHeartbeat
	}
	if j.TimeZone == nil {
		j.TimeZone = time.UTC
	}
	if len(j.Flows) == 0 {
		j.Flows = []Flow{{}}
	}
	j.router = newRouter(j)
	return j
}
