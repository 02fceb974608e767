// Package checker compares source tables with their targets, and repairs the targets.
//
// A run reads both catalogs (prepare.go), lays out each target table (scope.go,
// labels.go), compares the definitions (definitions.go), hands its ranges to workers
// (queue.go, schedule.go), adds up what they find (range.go, tally.go) and judges it
// (verdict.go). Beside Rowtally's own sync, both sides are read at one binlog position
// (live.go); beside any other pipeline, rows that differ are read again until they
// settle (settle.go). A table that was written (written.go) between its queries is read
// again in one view (confirm.go), and one written between two runs starts over (resume.go).
//
// A repair turns each difference into SQL (repair.go), refuses what is unsafe (guard.go)
// and runs it (apply.go), moving the position of a stopped sync (seized.go).
//
// The invariant: a table is equal only if every one of its ranges was read to
// its end on both sides and found equal. Values are read, compared and written
// by code that shares nothing with the engine's.
package checker
