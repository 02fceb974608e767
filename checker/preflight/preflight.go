package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

type check struct {
	name string
	run  func(*survey, context.Context) error
}

var cheapChecks = []check{
	{"version", (*survey).checkVersions},
	{"binlog", (*survey).checkBinlog},
	{"privileges", (*survey).checkPrivileges},
	{"binlog-filter", (*survey).checkFilters},
	{"replica", (*survey).checkReplica},
	{"read-only", (*survey).checkReadOnly},
	{"engine", (*survey).checkEngines},
	{"columns", (*survey).checkColumns},
	{"cascade", (*survey).checkCascades},
}

// Run checks the job. A blocker is a finding; an error means that the checks could not run.
func Run(ctx context.Context, j job.Job) (finding.Report, error) {
	p, err := plan.Open(ctx, j)
	if err != nil {
		return finding.Report{}, err
	}
	defer p.Close()
	s := &survey{Plan: p}
	err = s.run(ctx, cheapChecks)
	return finding.Report{Findings: s.findings}, err
}

// Blockers runs the cheap checks, and returns the first blocker, with its fix, as an error.
// It does not look at stored progress.
func Blockers(ctx context.Context, p *plan.Plan) error {
	s := &survey{Plan: p}
	err := s.run(ctx, cheapChecks)
	blockers := slices.DeleteFunc(s.findings, func(f finding.Finding) bool { return f.Severity != finding.Blocker })
	if len(blockers) == 0 {
		return err
	}
	first := blockers[0]
	message := first.Message + "; " + first.Fix
	if first.Table != (schema.Name{}) {
		message = first.Table.String() + ": " + message
	}
	if len(blockers) > 1 {
		message += fmt.Sprintf(" (the first of %d blockers, which rowtally preflight lists)", len(blockers))
	}
	return errors.New(message)
}
