package job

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

// Shape is the columns and key of the source tables that match; see [Route].
type Shape struct {
	Match         Pattern
	From, To, Key []string
	Catalog       bool
}
