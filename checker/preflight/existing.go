package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
)

// countedRows bounds the cost of counting a target table's rows.
const countedRows = 100_000

// checkExisting looks for target rows that a snapshot would land on.
func (s *survey) checkExisting(ctx context.Context) error {
	for _, group := range plan.ByTarget(s.Pairs) {
		target := group[0].Target
		resumes := slices.ContainsFunc(group, func(p *plan.Pair) bool { return s.stored[p] != nil && p.Route.Snapshot.Mode != job.Always })
		if target == nil || resumes || !group[0].Route.Snapshot.Mode.Copies() {
			continue
		}
		rows, err := s.Target.Records(ctx, fmt.Sprintf("SELECT COUNT(*) n FROM (SELECT 1 FROM %s LIMIT %d) t", target.Name.SQL(), countedRows))
		if unlessDenied(err) != nil {
			return err
		}
		if len(rows) == 0 || rows[0].Int("n") == 0 {
			continue
		}
		holds := "the target table already holds " + rowCount(rows[0].Int("n"))
		if rows[0].Int("n") == countedRows {
			holds += " or more"
		}
		switch s.Job.Existing {
		case job.Truncate:
			s.warn(target.Name, holds+", which --existing truncate will delete", "back them up first if they matter")
		case job.Keep:
			s.warn(target.Name, holds+", and --existing keep copies on top of them, which doubles the rows of a keyless table",
				"pass --existing truncate to replace them")
		default:
			s.block(target.Name, holds+", and a snapshot would land on them",
				"pass --existing truncate to replace them, or --existing keep to copy on top of them")
		}
	}
	return nil
}
