package result

// Mode says what the target table must hold.
type Mode string

// The modes.
const (
	Mirror Mode = "mirror" // the source's rows, as a multiset
	Upsert Mode = "upsert" // one of the source's rows for each key
)

// StripCells is the length of [Table.Strip].
const StripCells = 64

// Table is the result for one target table.
type Table struct {
	Sources []string `json:"sources"` // db.table; several in a shard merge
	Target  string   `json:"target"`
	Mode    Mode     `json:"mode"`
	Verdict Verdict  `json:"verdict"`
	// Reason says why the verdict is inconclusive, or why no row was compared.
	Reason string `json:"reason,omitempty"`
	// Columns lists the compared columns by the target's names, in the order of a sample's rows.
	Columns []string `json:"columns,omitempty"`
	// Key lists the columns that name a row; it is empty for a keyless mirror.
	Key []string `json:"key,omitempty"`
	Counts
	// Samples are the first differences found. The counts cover them all.
	Samples []Difference `json:"samples,omitempty"`
	// Strip counts the differences in equal slices of the table's rows, in key
	// order. It is empty when no row differs.
	Strip  []int64   `json:"strip,omitempty"`
	Schema []Finding `json:"schema,omitempty"`
	// Position is the source's binlog position at which both sides were read, beside a running sync.
	Position string `json:"position,omitempty"`
	// Resumed counts the source rows that an earlier, interrupted run found equal.
	Resumed int64   `json:"resumed,omitempty"`
	Seconds float64 `json:"seconds"`
}

// Counts are exact numbers of rows.
type Counts struct {
	SourceRows int64 `json:"sourceRows"`
	TargetRows int64 `json:"targetRows"`
	// Hidden counts source rows that share their upsert key with another, beyond one for each key.
	Hidden  int64 `json:"hidden,omitempty"`
	Missing int64 `json:"missing"`
	Extra   int64 `json:"extra"`
	Changed int64 `json:"changed"`
	// Duplicated counts the copies too many or too few of rows that both sides hold.
	Duplicated int64 `json:"duplicated"`
	// Moving counts rows that differed and were still being written when time ran out.
	Moving int64 `json:"moving,omitempty"`
}

// Differences is the number of rows that differ for certain.
func (c Counts) Differences() int64 { return c.Missing + c.Extra + c.Changed + c.Duplicated }

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.SourceRows += other.SourceRows
	c.TargetRows += other.TargetRows
	c.Hidden += other.Hidden
	c.Missing += other.Missing
	c.Extra += other.Extra
	c.Changed += other.Changed
	c.Duplicated += other.Duplicated
	c.Moving += other.Moving
}

// Kind is a way in which a row differs.
type Kind string

// The kinds of difference.
const (
	Missing    Kind = "missing"    // only the source holds the row
	Extra      Kind = "extra"      // only the target holds it
	Changed    Kind = "changed"    // both hold its key, with other values
	Duplicated Kind = "duplicated" // both hold it, a different number of times
)

// Difference is one differing row.
type Difference struct {
	Kind Kind `json:"kind"`
	// Key matches [Table.Key] by position.
	Key []Value `json:"key,omitempty"`
	// Source and Target match [Table.Columns] by position; a side that lacks the row is nil.
	Source []Value `json:"source,omitempty"`
	Target []Value `json:"target,omitempty"`
	// Columns names the columns that differ in a changed row.
	Columns []string `json:"columns,omitempty"`
	// SourceCount and TargetCount are the copies on each side. In upsert mode
	// they are the rows with this key that the target should hold, and does.
	SourceCount int64 `json:"sourceCount"`
	TargetCount int64 `json:"targetCount"`
	// Moving is true if the row was still being written when time ran out.
	Moving bool `json:"moving,omitempty"`
}

// Value is one cell, for people. Text is always valid UTF-8, but may hold control characters.
type Value struct {
	Null bool   `json:"null,omitempty"`
	Text string `json:"text"`
	// Binary is true if Text is the bytes in hexadecimal.
	Binary bool `json:"binary,omitempty"`
	// Quoted is true for a string, and false for a number, a date or a JSON document.
	Quoted bool `json:"quoted,omitempty"`
	// Length is the size in bytes of a long value, of which Text is the part from
	// byte Offset on, around the first difference. It is 0 if Text is all of it.
	Length int `json:"length,omitempty"`
	Offset int `json:"offset,omitempty"`
}
