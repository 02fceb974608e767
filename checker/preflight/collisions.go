package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/preflight/internal/census"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// checkCollisions measures each unique index of the target that the source does
// not guarantee: it has no such index, compares by another collation, or is one shard of several.
func (s *survey) checkCollisions(ctx context.Context) error {
	for _, group := range s.measurable() {
		first := group[0]
		// Which rows would meet depends on which are hidden.
		if s.hidden[first] > 0 {
			continue
		}
		for _, index := range targetIndexes(first) {
			switch {
			case !index.Unique, !filledBy(group, index):
			case first.Upsert() && covers(index, first.Route.Key):
			case len(group) == 1 && guarantees(first, index):
			default:
				if err := unlessDenied(s.measureIndex(ctx, group, index)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// targetIndexes lists the indexes that the target has, or takes from the source when it is created.
func targetIndexes(pair *plan.Pair) []schema.Index {
	switch {
	case pair.Target != nil:
		return pair.Target.Indexes
	case pair.Upsert() || pair.Listed():
		return nil
	}
	return pair.Source.Indexes
}

// guarantees reports whether a unique index of the source keeps apart all rows that this target index must.
func guarantees(pair *plan.Pair, index schema.Index) bool {
	keepsApart := func(from schema.IndexPart) bool {
		return slices.ContainsFunc(index.Parts, func(to schema.IndexPart) bool {
			column := pair.Link(to.Column).Source
			longEnough := to.Prefix == 0 || (from.Prefix > 0 && to.Prefix >= from.Prefix)
			return strings.EqualFold(column.Name, from.Column) && longEnough && collation(pair, to.Column) == column.Collation
		})
	}
	return slices.ContainsFunc(pair.Source.Indexes, func(from schema.Index) bool {
		return from.Unique && !slices.ContainsFunc(from.Parts, func(part schema.IndexPart) bool { return !keepsApart(part) })
	})
}

// collation is how the target compares one of the columns that the pair fills.
func collation(pair *plan.Pair, column string) string {
	if pair.Target == nil {
		return pair.Link(column).Source.Collation
	}
	return pair.Target.Column(column).Collation
}

func (s *survey) measureIndex(ctx context.Context, group []*plan.Pair, index schema.Index) error {
	first, rows, key := group[0], s.census(group), census.Key{Parts: index.Parts, NullsDiffer: true}
	count, err := rows.Count(ctx, key)
	if err != nil {
		return err
	}
	subject := fmt.Sprintf("the target's unique index %s on %s", index.Name, list(index.Columns()))
	fix := "make the index non-unique, or declare an upsert key to keep one row of each"
	for _, column := range index.Columns() {
		if from, to := first.Link(column).Source.Collation, collation(first, column); from != to && from != "" && to != "" {
			subject += fmt.Sprintf(", which compares %s under %s where the source uses %s,", column, to, from)
			fix = "give the target column the collation " + from + ", or mend the source's rows"
			break
		}
	}
	if count.Surplus == 0 {
		if !first.Upsert() { // checkDeclaredKeys has warned
			s.warn(first.Route.Target, subject+" is stricter than the source; no rows collide now, and the first two that do will stop the sync", fix)
		}
		return nil
	}
	study, err := rows.Study(ctx, key, count, nil)
	s.add(ifCopied(first), first.Route.Target,
		fmt.Sprintf("%s would reject %s of %s, whose keys collide", subject, number(count.Surplus), rowCount(count.Rows)), fix, study.Examples...)
	return err
}
