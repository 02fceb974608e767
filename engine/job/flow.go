package job

import (
	"regexp"

	"github.com/rowtally/rowtally/engine/schema"
)

// Flow selects source tables and says where they go.
//
// A table is named as table or database.table. Either part may be a glob (*, ?
// and [a-z]), or stand in backticks to be taken as it is.
type Flow struct {
	// Tables narrows the selection; Exclude is taken out of it.
	Tables, Exclude []string
	// Rename gives source tables a target of another name: table or database.table.
	Rename map[string]string
	// UpsertKeys declares sink keys by source table, in the target's column names.
	UpsertKeys map[string][]string
	Snapshot   Snapshot

	// The rest is what job files say. Rename and UpsertKeys override it.

	// Sources, if any, select the tables; Skip is taken out of them.
	Sources, Skip []Pattern
	// Sinks send a table to every one that matches it. With no match, it keeps its name.
	Sinks []Sink
	// Shapes give a table the columns and key of the first that matches it.
	Shapes []Shape
}

// Sink is the target of the source tables that match.
type Sink struct {
	Match Pattern
	// Target has no database if the table goes to the job's target database.
	Target schema.Name
	// Symbol, if any, is replaced in the target's name by the source table's.
	Symbol string
}

// Shape is the columns and key of the source tables that match; see [Route].
type Shape struct {
	Match         Pattern
	From, To, Key []string
	Catalog       bool
}

// Pattern matches tables by both parts of their name. Its zero value matches all.
type Pattern struct{ Database, Table Part }

// Matches reports whether the table is one of the pattern's.
func (p Pattern) Matches(name schema.Name) bool {
	return p.Database.Matches(name.Database) && p.Table.Matches(name.Table)
}

func (p Pattern) String() string { return p.Database.String() + "." + p.Table.String() }

// Part matches a whole database or table name. Its zero value matches all.
type Part struct {
	text       string
	expression *regexp.Regexp // nil for a plain name
}

// Exactly matches one name.
func Exactly(name string) Part { return Part{text: name} }

// Regexp matches the names that the expression matches in full, and the name that it spells.
func Regexp(expression string) (Part, error) {
	if regexp.QuoteMeta(expression) == expression {
		return Exactly(expression), nil
	}
	if _, err := regexp.Compile(expression); err != nil {
		return Part{}, err
	}
	whole, err := regexp.Compile(`^(?s:` + expression + `)$`)
	return Part{text: expression, expression: whole}, err
}

// Matches reports whether the name is one of the part's.
func (p Part) Matches(name string) bool {
	return p.text == "" || p.text == name || (p.expression != nil && p.expression.MatchString(name))
}

// Name is the one name that the part matches, or empty if it may match several.
func (p Part) Name() string {
	if p.expression != nil {
		return ""
	}
	return p.text
}

func (p Part) String() string {
	if p.text == "" {
		return "*"
	}
	return p.text
}
