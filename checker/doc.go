// Package checker compares source tables with their targets, and repairs the targets.
//
// A run lays out each target table (scope.go), compares the definitions
// (definitions.go), hands its ranges to workers (schedule.go), and adds up what
// they find (tally.go). Beside Rowtally's own sync, both sides are read at one
// binlog position (live.go); beside any other pipeline, rows that differ are read
// again until they settle (settle.go). A table that was written between its
// queries (written.go) is read again in one view (confirm.go). A repair turns each
// difference into SQL (repair.go), refuses what is unsafe (guard.go), and runs it (apply.go).
//
// The invariant: a table is equal only if every one of its ranges was read to
// its end on both sides and found equal. Values are read, compared and written
// by code that shares nothing with the engine's.
package checker
