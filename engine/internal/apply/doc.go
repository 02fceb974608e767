// Package apply writes rows to the target, inside a transaction that its caller opens and commits.
//
// A [Batch] takes binlog changes. It nets them per row, and writes what is left
// by key (keyed.go), by scanning a table without one (keyless.go), or through
// the stored live rows of an upsert key (tracked.go). A change whose order
// matters is written alone (single.go, where.go). A [Loader] takes the rows of a copy.
// All of them speak through a script, which checks the outcome of every statement.
package apply
