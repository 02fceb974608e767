package progress

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// Pair is the stored progress of one source table into one target table.
// Its JSON is part of the stored format.
type Pair struct {
	Source schema.Name  `json:"source"`
	Target schema.Name  `json:"target"`
	Phase  status.Phase `json:"phase"`
	// Position is where the target equals the source, within the finished ranges.
	Position position.Position `json:"position"`
	// Definition is the source table at Position.
	Definition *schema.Table `json:"definition,omitempty"`
	// DefinedAt is set when the table began before its definition was read:
	// schema changes up to here are already part of it.
	DefinedAt position.Position `json:"definedAt,omitzero"`

	// From, To and Key are the job's columns and upsert key when the rows were written.
	From []string `json:"from,omitempty"`
	To   []string `json:"to,omitempty"`
	Key  []string `json:"key,omitempty"`
	// Tracked says that the source's live rows are stored, since some may share the key.
	Tracked bool `json:"tracked,omitempty"`

	// FullCopy says that a copy backs the position; only then is a missing row drift.
	FullCopy bool `json:"fullCopy,omitempty"`
	// Kept says that the target may hold rows that the sync did not write.
	Kept bool `json:"kept,omitempty"`
	// Created says that the sync created the target table.
	Created bool `json:"created,omitempty"`
	// Replace says that the target's rows are stale, and go when the copy begins.
	Replace bool `json:"replace,omitempty"`
	// Shadow names the table, beside the target, that a copy fills before it is swapped in.
	Shadow string `json:"shadow,omitempty"`
	// ChunkKey lists the columns of the finished ranges.
	ChunkKey []string `json:"chunkKey,omitempty"`
	// OneRound says that the copy must not pause, since changes keep restarting it.
	OneRound bool `json:"oneRound,omitempty"`
	// Deferred holds the index and constraint clauses that the target has yet to get.
	Deferred []string `json:"deferred,omitempty"`
	// Intent is set while a schema change is on its way to the target.
	Intent *Intent `json:"intent,omitempty"`

	// Run is the run whose position moves this pair's; 0 for none.
	Run     int64             `json:"-"`
	Running bool              `json:"-"` // that run is alive
	Reached position.Position `json:"-"` // by that run
	Lag     time.Duration     `json:"-"`
	// Rows is how many source rows were written and not deleted again.
	Rows int64 `json:"-"`
}

// Intent records the target as it was before a schema change, which cannot
// commit together with the progress.
type Intent struct {
	Before string `json:"before"`
}

// ID names the pair in the state tables.
func (p *Pair) ID() int64 { return nameID(p.Source.SQL() + p.Target.SQL()) }

// TargetID names a target table in the state tables.
func TargetID(target schema.Name) int64 { return nameID(target.SQL()) }

func nameID(name string) int64 { return int64(xxh3.HashString(name) >> 1) }

// Positioned reports whether binlog events after Position apply to the pair.
func (p *Pair) Positioned() bool { return p.Phase != status.Pending && p.Phase != status.Gone }

// Range is a finished part of a copy: the rows whose chunk key is above Low and
// at most High. A nil bound is open, and a nil value in one is NULL.
type Range struct {
	Low  [][]byte `json:"low"`
	High [][]byte `json:"high"`
}

// literal is a value as JSON in SQL.
func literal[T *Pair | Range | position.Position](value T) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("progress: encode %T: %v", value, err)) // these types always encode
	}
	return conn.Text(string(text))
}

func parsePosition(text string) (p position.Position, err error) {
	if text != "" {
		err = json.Unmarshal([]byte(text), &p)
	}
	return p, err
}

// Find picks the progress of one pair of tables, or returns nil.
func Find(pairs []*Pair, source, target schema.Name) *Pair {
	for _, pair := range pairs {
		if pair.Source == source && pair.Target == target {
			return pair
		}
	}
	return nil
}
