package checker

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
)

// checkUnlimited refuses a pool whose sessions cut results short, since tables and columns would go unseen.
func checkUnlimited(ctx context.Context, side diff.Side, db *conn.DB) error {
	var limit uint64
	if err := db.QueryRowContext(ctx, "SELECT @@sql_select_limit LIMIT 1").Scan(&limit); err != nil {
		return fmt.Errorf("%s: %w", side, err)
	}
	if limit < math.MaxInt32 {
		return fmt.Errorf("the %s's sessions have sql_select_limit=%d, which could hide tables and columns; set it to DEFAULT", side, limit)
	}
	return nil
}

// partsKeys reports whether --where names more than the upsert key, and so can show a hidden row as missing.
func (r *run) partsKeys(ctx context.Context, t *table) (bool, error) {
	where, first := strings.TrimSpace(r.options.Where), t.Pairs[0]
	if where == "" || t.cursor == nil || t.Mode != result.Upsert || t.SourceKeyIsUnique() {
		return false, nil
	}
	_, err := r.plan.Target.Records(ctx, fmt.Sprintf("SELECT 1 FROM (SELECT %s FROM %s LIMIT 0) %s WHERE (%s\n)",
		conn.QuoteAll(first.Route.Key), t.Name().SQL(), conn.Quote(t.Name().Table), where))
	switch {
	case conn.Is(err, mysql.ER_BAD_FIELD_ERROR):
		return true, nil
	case err != nil:
		return false, fmt.Errorf("--where does not fit %s: %w", t.Name(), err)
	}
	return false, nil
}

// checkScript refuses statements that could add a hidden row beside the one that hides it, or lose a row.
func (t *table) checkScript() error {
	switch {
	case t.parted:
		return fmt.Errorf("%s: to repair under an upsert key, --where may name only that key's columns (%s)", t.Name(), strings.Join(t.Pairs[0].Route.Key, ", "))
	case !t.Target.Transactional() && t.script.NeedsRollback():
		return fmt.Errorf("%s: it is %s, which cannot roll back, so a repair that failed halfway could lose a row or a value; run ALTER TABLE %s ENGINE=InnoDB first, or --exclude it",
			t.Name(), t.Target.Engine, t.Name().SQL())
	}
	return nil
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
