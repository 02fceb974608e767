package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/preflight/internal/census"
	"github.com/rowtally/rowtally/engine/plan"
)

// checkHidden measures each declared key that the source does not guarantee, and looks for a better one.
func (s *survey) checkHidden(ctx context.Context) error {
	for _, group := range s.measurable() {
		first := group[0]
		if !first.Upsert() || (len(group) == 1 && first.KeyIsUnique()) {
			continue
		}
		if err := unlessDenied(s.adviseKey(ctx, group)); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) census(group []*plan.Pair) census.Census {
	return census.Census{Source: s.Source, Target: s.Target, Pairs: group, Pace: s.limits.Wait}
}

func (s *survey) adviseKey(ctx context.Context, group []*plan.Pair) error {
	first, rows := group[0], s.census(group)
	key := first.Route.Key
	count, err := rows.Count(ctx, census.KeyOf(key))
	if err != nil {
		return err
	}
	s.hidden[first] = count.Surplus
	if count.Surplus == 0 {
		s.warn(first.Source.Name, fmt.Sprintf("the upsert key %s hides none of %s now, but the source does not keep it unique", list(key), rowCount(count.Rows)),
			"if every source row must show, declare no key; otherwise leave room for a second copy of the table in "+s.Job.StateDB+", which keeps the rows that may be hidden")
		return nil
	}
	study, err := rows.Study(ctx, census.KeyOf(key), count, rows.Columns())
	if err != nil {
		return err
	}
	message := fmt.Sprintf("the upsert key %s would hide %s of %s", list(key), number(count.Surplus), rowCount(count.Rows))
	fix := "to keep every row, declare no key: no column that a key can hold tells these rows apart"
	if len(study.Additions) > 0 {
		better := slices.Concat(key, study.Additions)
		if study.Surplus == 0 {
			message += "; " + list(better) + " hides none"
			fix = "to keep every row, declare the key " + list(better) + ", or no key"
		} else {
			message += "; " + list(better) + " still hides " + number(study.Surplus)
			fix = "to keep every row, declare no key"
		}
	}
	s.warn(first.Source.Name, message, fix, study.Examples...)
	return nil
}
