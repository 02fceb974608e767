package judge

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
)

// History is the model of upsert mode: it knows when each source row last arrived.
//
// Triggers stamp a row's fingerprint with a clock whenever the row is inserted or
// changed. They roll back with the change, and the clock's row lock puts the
// stamps in commit order, whatever wrote the table. Of identical rows the oldest
// goes first, so the latest stamp is all that a fingerprint needs.
type History struct {
	database string // empty while no table is watched
	// copied is the clock when a snapshot was last known to be over. Scan order
	// decides among the rows up to then, so they tie.
	copied int64
}

// Watch starts to record the tables' history, in a new database of this name.
func (h *History) Watch(ctx context.Context, db *conn.DB, database string, tables []*schema.Table) error {
	if len(tables) == 0 {
		return nil
	}
	h.database = conn.Quote(database)
	statements := []string{
		"CREATE DATABASE " + h.database,
		"CREATE TABLE " + h.database + ".clock (id INT PRIMARY KEY, tick BIGINT) ENGINE=InnoDB",
		"CREATE TABLE " + h.database + ".arrival (fingerprint BINARY(64) PRIMARY KEY, tick BIGINT) ENGINE=InnoDB",
		"INSERT INTO " + h.database + ".clock VALUES (1, 0)",
	}
	for i, t := range tables {
		for _, event := range []string{"INSERT", "UPDATE"} {
			changed, row := "TRUE", fingerprint(t, "NEW.")
			if event == "UPDATE" {
				changed = row + " <> " + fingerprint(t, "OLD.")
			}
			statements = append(statements, fmt.Sprintf(
				"CREATE TRIGGER %s.history_%s_%d AFTER %[2]s ON %[4]s FOR EACH ROW IF %s THEN "+
					"UPDATE %s.clock SET tick = tick + 1; REPLACE INTO %[6]s.arrival SELECT %s, tick FROM %[6]s.clock; END IF",
				conn.Quote(t.Name.Database), event, i, t.Name.SQL(), changed, h.database, row))
		}
	}
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("record the history of the tables with an upsert key: %w", err)
		}
	}
	return nil
}

// Copied notes that the rows so far may have reached the target through a snapshot.
func (h *History) Copied(ctx context.Context, db *conn.DB) error {
	if h.database == "" {
		return nil
	}
	return db.QueryRowContext(ctx, "SELECT tick FROM "+h.database+".clock").Scan(&h.copied)
}

func fingerprint(t *schema.Table, row string) string {
	parts := []string{"HEX(" + conn.Text(t.Name.Table) + ")"}
	for _, c := range t.Columns {
		value := exact(c, row+conn.Quote(c.Name), true)
		if c.DataType == "timestamp" {
			value = "UNIX_TIMESTAMP(" + value + ")"
		}
		if !c.Generated() {
			parts = append(parts, "IFNULL(SHA2(CAST("+value+" AS BINARY), 256), 'null')")
		}
	}
	return "CAST(SHA2(CONCAT_WS(',', " + strings.Join(parts, ", ") + "), 256) AS BINARY)"
}

// winners lists the row that the target must show for each key. Where several
// tie, it is the one that the target does show.
func (h *History) winners(ctx context.Context, db *conn.DB, pair *plan.Pair, found sqlrows.Table) ([]sqlrows.Row, error) {
	columns, _ := selections(pair)
	source, err := read(ctx, db, append(columns, fingerprint(pair.Source, "")), pair.Source.Name)
	if err != nil {
		return nil, err
	}
	rows := map[string]sqlrows.Row{}
	for _, row := range source.Rows {
		rows[row[len(columns)].String] = row[:len(columns)]
	}
	ticks, err := h.ticks(ctx, db)
	if err != nil {
		return nil, err
	}
	groups, err := keyGroups(ctx, db, pair)
	if err != nil {
		return nil, err
	}
	shown := identities(found.Rows)
	rank := func(fingerprint string) int64 {
		if shown[identity(rows[fingerprint])] {
			return 2*ticks[fingerprint] + 1
		}
		return 2 * ticks[fingerprint]
	}
	winners := make([]sqlrows.Row, len(groups))
	for i, group := range groups {
		winners[i] = rows[slices.MaxFunc(group, func(a, b string) int { return int(rank(a) - rank(b)) })]
	}
	return winners, nil
}

func (h *History) ticks(ctx context.Context, db *conn.DB) (map[string]int64, error) {
	ticks := map[string]int64{}
	if h.database == "" {
		return ticks, nil
	}
	arrivals, err := sqlrows.Query(ctx, db, fmt.Sprintf("SELECT fingerprint, tick FROM %s.arrival WHERE tick > %d", h.database, h.copied))
	for _, row := range arrivals.Rows {
		ticks[row[0].String], _ = strconv.ParseInt(row[1].String, 10, 64)
	}
	return ticks, err
}

// keyGroups has the source group its rows' fingerprints by key, under the target's collations.
func keyGroups(ctx context.Context, db *conn.DB, pair *plan.Pair) ([][]string, error) {
	var keys []string
	for _, name := range pair.Route.Key {
		from, to := pair.Link(name).Source, pair.Target.Column(name)
		key := conn.Quote(from.Name)
		if to != nil && to.Collation != "" && to.Collation != from.Collation {
			key = fmt.Sprintf("CONVERT(%s USING %s) COLLATE %s", key, to.Charset, to.Collation)
		}
		keys = append(keys, key)
	}
	session, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if _, err := session.ExecContext(ctx, "SET group_concat_max_len = 16 << 20"); err != nil {
		return nil, err
	}
	table, err := sqlrows.Query(ctx, session, fmt.Sprintf("SELECT GROUP_CONCAT(%s) FROM %s GROUP BY %s",
		fingerprint(pair.Source, ""), pair.Source.Name.SQL(), strings.Join(keys, ", ")))
	groups := make([][]string, len(table.Rows))
	for i, row := range table.Rows {
		groups[i] = strings.Split(row[0].String, ",")
	}
	return groups, err
}
