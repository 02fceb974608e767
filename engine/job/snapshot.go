package job

import "time"

// SnapshotMode says whether a table is copied, followed, or both.
type SnapshotMode string

// The snapshot modes. The last two start at the place in [Snapshot].
const (
	Initial        SnapshotMode = "initial"
	InitialOnly    SnapshotMode = "initial_only"
	WhenNeeded     SnapshotMode = "when_needed"
	Always         SnapshotMode = "always"
	SchemaOnly     SnapshotMode = "schema_only"
	Never          SnapshotMode = "never"
	SpecificOffset SnapshotMode = "specific-offset"
	Timestamp      SnapshotMode = "timestamp"
)

// Copies reports whether the mode reads the rows that a table already holds.
func (m SnapshotMode) Copies() bool {
	return m == Initial || m == InitialOnly || m == WhenNeeded || m == Always
}

// Follows reports whether the mode reads the binlog after the copy.
func (m SnapshotMode) Follows() bool { return m != InitialOnly }

// Snapshot says how a table with no stored progress begins.
type Snapshot struct {
	Mode      SnapshotMode
	ChunkSize int
	ChunkKey  string // source column to split on; empty picks the best index

	File   string // SpecificOffset: binlog file and offset,
	Offset uint32
	GTIDs  string    // or the transactions to leave out
	Time   time.Time // Timestamp
}
