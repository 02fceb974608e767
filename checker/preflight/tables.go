package preflight

import (
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/status"
)

// tables says what a sync would do with each pair.
func (s *survey) tables() []finding.Table {
	var tables []finding.Table
	groups := 0
	for _, group := range plan.ByCascade(s.Pairs) {
		tied := slices.ContainsFunc(group, func(p *plan.Pair) bool { return p.Source.Name != group[0].Source.Name })
		if tied {
			groups++
		}
		for _, pair := range group {
			table := finding.Table{
				Source: pair.Source.Name, Target: pair.Route.Target, Engine: pair.Source.Engine,
				EstimatedRows: pair.Source.EstimatedRows, EstimatedBytes: pair.Source.DataBytes,
				Action: s.action(pair), UpsertKey: pair.Route.Key, Hidden: s.hidden[pair],
			}
			if tied {
				table.CascadeGroup = groups
			}
			if s.copies(pair) {
				table.Chunking, table.Locking = chunking(pair), locking(table, pair)
			}
			tables = append(tables, table)
		}
	}
	slices.SortStableFunc(tables, func(a, b finding.Table) int { return a.Source.Compare(b.Source) })
	return tables
}

func (s *survey) copies(pair *plan.Pair) bool {
	stored := s.stored[pair]
	return pair.Route.Snapshot.Mode.Copies() && (stored == nil || !stored.Positioned() || stored.Phase == status.Copying || s.recopies(pair))
}

func (s *survey) action(pair *plan.Pair) string {
	snapshot, stored := pair.Route.Snapshot, s.stored[pair]
	action := "follow from now"
	switch {
	case s.copies(pair) && snapshot.Mode.Follows():
		action = "copy, follow"
	case s.copies(pair):
		action = "copy"
	case stored != nil && stored.Positioned():
		action = "resume at " + stored.Position.String()
	case snapshot.Mode == job.Never:
		action = "follow from the oldest binlog"
	case snapshot.Mode != job.SchemaOnly:
		action = "follow from the given " + string(snapshot.Mode)
	}
	if pair.Target == nil {
		return "create, " + action
	}
	return action
}

func chunking(pair *plan.Pair) string {
	key := pair.ChunkKey()
	if len(key.Parts) == 0 {
		return "one piece"
	}
	return fmt.Sprintf("%s by %s", rowCount(int64(pair.Route.Snapshot.ChunkSize)), list(key.Columns()))
}

func locking(table finding.Table, pair *plan.Pair) string {
	switch {
	case !pair.Source.Transactional():
		return "for the whole copy"
	case table.CascadeGroup > 0:
		return fmt.Sprintf("briefly, with cascade group %d", table.CascadeGroup)
	}
	return "briefly, alone"
}
