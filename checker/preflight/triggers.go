package preflight

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// checkTriggers sees only the triggers of tables on which the account has the TRIGGER privilege.
func (s *survey) checkTriggers(ctx context.Context) error {
	written, asked := map[schema.Name]bool{}, map[string]bool{}
	for _, pair := range s.Pairs {
		written[pair.Route.Target] = true
	}
	for _, pair := range s.Pairs {
		database := pair.Route.Target.Database
		if pair.Target == nil || asked[database] {
			continue
		}
		asked[database] = true
		triggers, err := s.Target.Records(ctx, "SHOW TRIGGERS FROM "+conn.Quote(database))
		if unlessDenied(err) != nil {
			return err
		}
		for _, trigger := range triggers {
			if table := (schema.Name{Database: database, Table: trigger["table"]}).On(s.Target.Server); written[table] {
				s.warn(table, fmt.Sprintf("the target's trigger %s fires %s each %s that the sync makes, and the binlog already holds what the source's triggers did",
					trigger["trigger"], trigger["timing"], trigger["event"]),
					"on the target, run DROP TRIGGER "+schema.Name{Database: database, Table: trigger["trigger"]}.SQL()+", and create it again at the cutover")
			}
		}
	}
	return nil
}
