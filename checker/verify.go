// Package checker compares source tables with their targets, and repairs the targets.
package checker

import (
	"context"
	"database/sql"
	"errors"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/job"
)

// Verify compares the job's tables. Differences are a result, not an error.
func Verify(ctx context.Context, j job.Job, options Options) (result.Verification, error) {
	return result.Verification{Verdict: result.Inconclusive}, errors.ErrUnsupported
}

// VerifyDB is [Verify] through two pools that the caller opened.
func VerifyDB(ctx context.Context, source, target *sql.DB, j job.Job, options Options) (result.Verification, error) {
	return result.Verification{Verdict: result.Inconclusive}, errors.ErrUnsupported
}

// Repair writes the SQL that makes the target right, and runs it on request.
func Repair(ctx context.Context, j job.Job, options RepairOptions) (result.Repair, error) {
	return result.Repair{Verdict: result.Inconclusive}, errors.ErrUnsupported
}
