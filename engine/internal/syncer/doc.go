// Package syncer runs a job: it decides what each table needs, and calls the stages.
//
// The invariant: a target table that was copied equals its source table at the
// stored position, up to the stored border. Rows and progress commit together.
//
// After a failure, retry.go begins a new attempt from the stored progress. An
// attempt takes its tables (start.go, admit.go, history.go), copies those that need it in
// rounds (copy.go, round.go, target.go, finish.go), and follows the binlog (follow.go,
// changes.go). Statements in the binlog are sorted out (statement.go) and
// replayed (alter.go, rename.go, drop.go). Whatever cannot be replayed exactly
// (exact.go) sends its table back to be copied. Copying and following take turns, so only
// the workers of a round run at the same time.
package syncer
