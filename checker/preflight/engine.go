package preflight

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

func (s *survey) checkEngines(context.Context) error {
	for _, pair := range s.Pairs {
		source := pair.Source
		if source.Transactional() || !pair.Route.Snapshot.Mode.Copies() {
			continue
		}
		if s.Job.LockNonTransactional {
			s.warn(source.Name, fmt.Sprintf("the source table is %s, so its writers wait for the whole copy", source.Engine),
				"copy it at a quiet time, or run "+toInnoDB(source.Name))
		} else {
			s.block(source.Name, fmt.Sprintf("the source table is %s, which is not transactional, so a copy must lock out its writers until it ends", source.Engine),
				"pass --lock-non-transactional to allow that, or run "+toInnoDB(source.Name))
		}
	}
	for _, group := range plan.ByTarget(s.Pairs) {
		if target := group[0].Target; target != nil && !target.Transactional() {
			s.block(target.Name, fmt.Sprintf("the target table is %s, so its rows cannot commit together with the progress", target.Engine),
				"on the target, run "+toInnoDB(target.Name))
		}
	}
	return nil
}

func toInnoDB(table schema.Name) string { return "ALTER TABLE " + table.SQL() + " ENGINE=InnoDB" }
