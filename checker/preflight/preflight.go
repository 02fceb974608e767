package preflight

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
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
	{"foreign-keys", (*survey).checkForeignKeys},
}

var otherChecks = []check{
	{"row-image", (*survey).checkRowImage},
	{"retention", (*survey).checkRetention},
	{"durability", (*survey).checkDurability},
	{"server-id", (*survey).checkServerIDs},
	{"stored-progress", (*survey).checkStored},
	{"existing-rows", (*survey).checkExisting},
	{"target-rejects", (*survey).checkRejected},
	{"triggers", (*survey).checkTriggers},
	{"generated-columns", (*survey).checkGenerated},
	{"other-objects", (*survey).checkObjects},
	{"chunking", (*survey).checkChunks},
	{"declared-key", (*survey).checkDeclaredKeys},
	// These read the source's rows.
	{"packet-size", (*survey).checkPackets},
	{"narrow-columns", (*survey).checkWidths},
	{"key-advice", (*survey).checkHidden},
	{"key-collisions", (*survey).checkCollisions},
}

// Run checks the job. A blocker is a finding; an error means that the checks could not run.
func Run(ctx context.Context, j job.Job) (finding.Report, error) {
	began := time.Now()
	p, err := plan.Connect(ctx, j)
	if err != nil {
		return finding.Report{}, err
	}
	defer p.Close()
	if err := p.Resolve(ctx); err != nil {
		return finding.Report{}, withGrant(ctx, p, err)
	}
	s := newSurvey(p)
	if s.end, err = position.Current(ctx, p.Source); unlessDenied(err) != nil && !errors.Is(err, position.ErrNoBinlog) {
		return finding.Report{}, err
	}
	if err := s.loadProgress(ctx); err != nil {
		return finding.Report{}, err
	}
	if err := s.run(ctx, slices.Concat(cheapChecks, otherChecks)); err != nil {
		return finding.Report{}, err
	}
	return finding.Report{
		Source: identify(p.Source), Target: identify(p.Target), Position: s.end,
		Findings: append(s.with(finding.Blocker), s.with(finding.Warning)...),
		Tables:   s.tables(), Unused: j.Unused, Elapsed: time.Since(began),
	}, nil
}

func identify(db *conn.DB) finding.Server {
	return finding.Server{Address: db.Endpoint.String(), Version: db.Server.Version, UUID: db.Server.UUID}
}

// Blockers runs the cheap checks, and returns the first blocker, with its fix, as an error.
// It does not look at stored progress.
func Blockers(ctx context.Context, p *plan.Plan) error {
	s := newSurvey(p)
	err := s.run(ctx, cheapChecks)
	blockers := s.with(finding.Blocker)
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
