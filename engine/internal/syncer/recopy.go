package syncer

import (
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/status"
)

// save owes the table's progress to the next commit.
func (a *attempt) save(t *table) {
	a.owed, t.saved = append(a.owed, a.store.Save(t.Pair)), true
	a.board.show(t, 0, 0)
}

// recopy sends a table back to be copied, and with it those that share its
// target, and those that cascades from it would now miss.
func (a *attempt) recopy(t *table, why string) error {
	if t.Phase == status.Pending && t.Replace {
		return nil
	}
	if t.Kept && !a.job.Recopies(t.Source) && a.job.Existing != job.Truncate {
		return fmt.Errorf("%s must be copied again, since %s, and that would remove rows that the sync did not write; pass --recopy %s", t, why, t.Source.Table)
	}
	a.log.Info("copying again", "table", t.Source.String(), "since", why)
	others := slices.Concat(a.tables.byTarget[t.Target], a.tables.cascadingInto(t))
	t.Phase, t.Replace, t.Kept, t.Intent, t.Deferred, t.Run, t.plan, t.done = status.Pending, true, false, nil, nil, a.run.ID, nil, nil
	a.save(t)
	a.reshapes++
	for _, other := range where(others, positioned) {
		other.Kept = other.Kept && other.Target != t.Target
		if err := a.recopy(other, t.Source.String()+" is"); err != nil {
			return err
		}
	}
	return nil
}

// revive makes a table that was gone a pending one. Until its copy, its cascades go unseen.
func (a *attempt) revive(t *table) error {
	t.Phase, t.Replace, t.plan = status.Pending, t.Definition != nil, nil
	a.save(t)
	for _, child := range where(a.tables.cascadingInto(t), positioned) {
		if err := a.recopy(child, t.Source.String()+" is new"); err != nil {
			return err
		}
	}
	return nil
}
