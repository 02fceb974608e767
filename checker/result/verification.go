// Package result holds what a verification and a repair found. It is a leaf:
// plain data, which survives a trip through JSON.
package result

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Verdict says whether the target holds what it should.
type Verdict string

// The verdicts.
const (
	Equal     Verdict = "equal"
	Different Verdict = "different"
	// Inconclusive means that some rows were not read, or were still moving.
	Inconclusive Verdict = "inconclusive"
)

// And is the verdict on two parts taken together. One difference settles it,
// and nothing but two equal parts is equal.
func (v Verdict) And(other Verdict) Verdict {
	switch {
	case v == Different || other == Different:
		return Different
	case v == Equal && other == Equal:
		return Equal
	}
	return Inconclusive
}

// Verification is the result of comparing a job's tables.
type Verification struct {
	Verdict Verdict   `json:"verdict"`
	Source  Server    `json:"source"`
	Target  Server    `json:"target"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	// Pushdown, StrictSchema and Where repeat the options that shaped the run.
	Pushdown     bool   `json:"pushdown,omitempty"`
	StrictSchema bool   `json:"strictSchema,omitempty"`
	Where        string `json:"where,omitempty"`
	Shard        Shard  `json:"shard,omitzero"`
	// Selection fingerprints the job's tables before sharding; all shards of one job share it.
	Selection string  `json:"selection,omitempty"`
	Tables    []Table `json:"tables"`
	// Schema holds the findings that belong to no table: views, routines and events.
	Schema []Finding `json:"schema,omitempty"`
	// LeftOut lists the tables and columns that the verdict does not cover.
	LeftOut []Omission `json:"leftOut,omitempty"`
	Notes   []string   `json:"notes,omitempty"`
}

// Total adds up the counts of every table.
func (v Verification) Total() Counts {
	var total Counts
	for _, table := range v.Tables {
		total.Add(table.Counts)
	}
	return total
}

// Server identifies one side.
type Server struct {
	Address string `json:"address,omitempty"` // a URL without the password
	UUID    string `json:"uuid"`
	Version string `json:"version"`
	// Position and GTIDs are the end of the binlog when the run began, if the account may read it.
	Position string `json:"position,omitempty"`
	GTIDs    string `json:"gtids,omitempty"`
}

// Omission is a table, or one column of it, that was not compared.
type Omission struct {
	Table  string `json:"table"`
	Column string `json:"column,omitempty"`
	Reason string `json:"reason"`
}

// Finding is a difference between the two sides' definitions.
type Finding struct {
	// Kind is table, column, index, foreign key, auto_increment, view, trigger, procedure, function or event.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Message says what differs, and stands alone: "column note is varchar(20) on the source and varchar(10) on the target".
	Message string `json:"message"`
	// Counts is true if the finding makes the verdict "different".
	Counts bool `json:"counts,omitempty"`
}

// Shard is part Index of Count, from 1. The zero value is the whole.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	i, n, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(i))
	count, countErr := strconv.Atoi(strings.TrimSpace(n))
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("%q is no shard; write I/N with I from 1 to N, such as 2/4", text)
	}
	return Shard{index, count}, nil
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// Holds reports whether the item at this place of a sorted list, from 0, belongs to the shard.
func (s Shard) Holds(place int) bool { return s.Count == 0 || place%s.Count == s.Index-1 }
