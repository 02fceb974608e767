package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

// loadProgress finds the stored progress of each pair, and sees the pair as the
// next run would: with the definition that the source had at the stored position.
func (s *survey) loadProgress(ctx context.Context) error {
	all, err := progress.New(s.Target, s.Job.StateDB).Pairs(ctx)
	if err != nil {
		return unlessDenied(err)
	}
	byNames := map[[2]schema.Name]*progress.Pair{}
	for _, stored := range all {
		byNames[[2]schema.Name{stored.Source, stored.Target}] = stored
	}
	for i, pair := range s.Pairs {
		stored := byNames[[2]schema.Name{pair.Source.Name, pair.Route.Target}]
		if stored == nil || pair.Target == nil {
			continue
		}
		switch definition := stored.Definition; {
		case s.Job.Recopies(pair.Source.Name):
			if stored.Created {
				pair.Target = nil // it is made anew, from today's definition
			}
		case stored.Positioned() && definition != nil && definition.Create != pair.Source.Create:
			definition.EstimatedRows, definition.DataBytes = pair.Source.EstimatedRows, pair.Source.DataBytes
			if pair, err = plan.NewPair(definition, pair.Target, pair.Route); err != nil {
				return err
			}
			s.Pairs[i], s.lagging[pair] = pair, true
		}
		s.stored[pair] = stored
	}
	return nil
}

// checkStored makes sure that each table can resume: under the same key, from a position that the source still has.
func (s *survey) checkStored(ctx context.Context) error {
	if len(s.stored) == 0 || !s.Source.Server.On("log_bin") {
		return nil
	}
	files, err := position.Files(ctx, s.Source)
	if err != nil {
		return unlessDenied(err)
	}
	rows, err := s.Source.Records(ctx, "SELECT @@global.gtid_purged AS gtids")
	if err != nil {
		return err
	}
	purged := position.Position{GTIDs: rows[0]["gtids"]}
	for _, pair := range s.Pairs {
		stored := s.stored[pair]
		if stored == nil || !stored.Positioned() || s.recopies(pair) {
			continue
		}
		fix := "copy it again with --recopy " + pair.Source.Name.Table
		switch at, mode := stored.Position, pair.Route.Snapshot.Mode; {
		case !sameNames(stored.Key, pair.Route.Key):
			if s.Job.Existing != job.Truncate || !mode.Copies() {
				s.block(pair.Source.Name, fmt.Sprintf("the target was filled under the upsert key %s, not %s", list(stored.Key), list(pair.Route.Key)), "restore the job, or "+fix)
			}
		case !mode.Follows():
		case at.Server != s.Source.Server.UUID && !s.end.Covers(at):
			s.block(pair.Source.Name, fmt.Sprintf("the stored progress comes from another source server (%s), and this one's GTIDs do not cover it", at.Server),
				"name that server as the source, or "+fix)
		case mode != job.WhenNeeded && !s.streamsFrom(at, files, purged):
			s.block(pair.Source.Name, fmt.Sprintf("the source has purged the binlog at the stored position %s", at), "pass --snapshot-mode when_needed, or "+fix)
		}
	}
	return nil
}

// streamsFrom reports whether the source still has all that follows a position, by its file or by its GTIDs.
func (s *survey) streamsFrom(at position.Position, files []position.Position, purged position.Position) bool {
	hasFile := slices.ContainsFunc(files, func(end position.Position) bool {
		return end.Server == at.Server && end.File == at.File && end.Offset >= at.Offset
	})
	if at.GTIDs == "" || !s.Source.Server.On("gtid_mode") {
		return hasFile
	}
	return s.end.Set().Contain(at.Set()) && (hasFile || at.Set().Contain(purged.Set()))
}

// recopies reports whether the run copies the table whatever its progress.
func (s *survey) recopies(pair *plan.Pair) bool {
	return pair.Route.Snapshot.Mode == job.Always || s.Job.Recopies(pair.Source.Name)
}
