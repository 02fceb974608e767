package preflight

import (
	"context"
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
)

// checkObjects counts what a source database holds besides tables.
func (s *survey) checkObjects(ctx context.Context) error {
	for _, database := range s.sourceDatabases() {
		var held []string
		for _, kind := range []struct{ view, column string }{
			{"views", "table_schema"}, {"triggers", "trigger_schema"}, {"routines", "routine_schema"}, {"events", "event_schema"},
		} {
			rows, err := s.Source.Records(ctx, "SELECT COUNT(*) n FROM information_schema."+kind.view+" WHERE "+kind.column+"="+conn.Text(database))
			if err != nil {
				return err
			}
			if n := rows[0].Int("n"); n > 0 {
				held = append(held, fmt.Sprintf("%s (%d)", kind.view, n))
			}
		}
		if len(held) > 0 {
			s.warn(noTable, fmt.Sprintf("a sync copies only tables, and the source database %s also has %s", database, strings.Join(held, ", ")),
				"if the target needs them, create them there once the sync has stopped; rowtally verify names those that it lacks")
		}
	}
	return nil
}
