package checker

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
)

// checkWhere refuses a condition that can part the rows of an upsert key. It
// would show a hidden row as missing, and the repair would add it beside the one that hides it.
func (r *run) checkWhere(ctx context.Context, t *table) error {
	where, first := strings.TrimSpace(r.options.Where), t.Pairs[0]
	if where == "" || t.Mode != result.Upsert || (len(t.Pairs) == 1 && first.KeyIsUnique()) {
		return nil
	}
	_, err := r.plan.Target.Records(ctx, fmt.Sprintf("SELECT 1 FROM (SELECT %s FROM %s LIMIT 0) %s WHERE (%s\n)",
		conn.QuoteAll(first.Route.Key), t.Name().SQL(), conn.Quote(t.Name().Table), where))
	if conn.Is(err, mysql.ER_BAD_FIELD_ERROR) {
		return fmt.Errorf("%s: to repair under an upsert key, --where may name only that key's columns (%s)", t.Name(), strings.Join(first.Route.Key, ", "))
	}
	return err
}

// checkTriggers refuses to fire a trigger that names a source table on a shared server, since it may write it.
func (r *run) checkTriggers(t *table) error {
	if !r.plan.Shared() {
		return nil
	}
	for _, trigger := range t.triggers {
		for _, pair := range r.plan.Pairs {
			source, named := pair.Source.Name, pair.Source.Name.Table
			if source.Database != t.Name().Database {
				named = source.Database
			}
			if trigger.Names(named) {
				return fmt.Errorf("%s: its trigger %s names %s, so a repair could write the source; drop the trigger for the repair, or print the SQL and run it yourself",
					t.Name(), trigger.Name, named)
			}
		}
	}
	return nil
}
