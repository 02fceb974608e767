package progress

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// FormatVersion is the version of the state tables that this release writes.
const FormatVersion = 1

// tables defines the state tables; "format" comes last, and so vouches for the others.
var tables = [][2]string{
	{"runs", `id BIGINT NOT NULL PRIMARY KEY, fenced BOOL NOT NULL DEFAULT 0, position MEDIUMTEXT, lag_ms BIGINT NOT NULL DEFAULT 0,
		updated DATETIME(3) NOT NULL, wanted BIGINT NOT NULL DEFAULT 0, holder BIGINT, hold_until DATETIME(3), hold_at MEDIUMTEXT`},
	{"pairs", "id BIGINT NOT NULL PRIMARY KEY, target_id BIGINT NOT NULL, run_id BIGINT NOT NULL, state LONGTEXT NOT NULL"},
	{"counts", "pair_id BIGINT NOT NULL PRIMARY KEY, row_count BIGINT NOT NULL"},
	{"ranges", "id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, pair_id BIGINT NOT NULL, bounds MEDIUMTEXT NOT NULL, row_count BIGINT NOT NULL, KEY (pair_id)"},
	{"live_rows", `seq BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, key_hash BINARY(16) NOT NULL, row_hash BINARY(16) NOT NULL,
		pair_id BIGINT NOT NULL, body LONGBLOB NOT NULL, KEY (key_hash)`},
	{"prepared_rows", "seq BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY, xid BINARY(16) NOT NULL, pair_id BIGINT NOT NULL, body LONGBLOB NOT NULL, KEY (xid)"},
	{"format", "version INT NOT NULL PRIMARY KEY"},
}

// Store is the state database on a target server. It need not exist yet.
type Store struct {
	db       *conn.DB
	database string
}

// New returns the store in that database of the target.
func New(target *conn.DB, database string) *Store {
	return &Store{db: target, database: database}
}

// Name is the full name of a table in the state database.
func (s *Store) Name(table string) schema.Name {
	return schema.Name{Database: s.database, Table: table}
}

func (s *Store) table(name string) string { return s.Name(name).SQL() }

// exists reports whether the state tables are there, and fails on a format that is not ours.
func (s *Store) exists(ctx context.Context) (bool, error) {
	rows, err := s.db.Records(ctx, "SELECT MAX(version) AS version FROM "+s.table("format"))
	if conn.Missing(err) {
		return false, nil
	}
	if err != nil {
		return false, fmt.Errorf("read the stored progress in database %s: %w", s.database, err)
	}
	version := rows[0].Int("version")
	if version > FormatVersion {
		return false, fmt.Errorf("the progress in database %s has format version %d, and this release reads up to %d; upgrade Rowtally",
			s.database, version, FormatVersion)
	}
	return version > 0, nil
}

func (s *Store) create(ctx context.Context, session *conn.Session) error {
	if exists, err := s.exists(ctx); err != nil || exists {
		return err
	}
	err := session.Exec(ctx, "CREATE DATABASE IF NOT EXISTS "+conn.Quote(s.database))
	for _, table := range tables {
		if name := s.table(table[0]); err == nil {
			err = session.Create(ctx, name, fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4", name, table[1]))
		}
	}
	if err == nil {
		err = session.Exec(ctx, fmt.Sprintf("INSERT IGNORE INTO %s VALUES (%d)", s.table("format"), FormatVersion))
	}
	if err != nil {
		return fmt.Errorf("create the state database %s on the target: %w", s.database, err)
	}
	return nil
}

// Pairs reads the progress into these target tables, or into all when none is named.
func (s *Store) Pairs(ctx context.Context, targets ...schema.Name) ([]*Pair, error) {
	if exists, err := s.exists(ctx); err != nil || !exists {
		return nil, err
	}
	where := ""
	if len(targets) > 0 {
		where = " WHERE p.target_id IN (" + idList(targets, TargetID) + ")"
	}
	rows, err := s.db.Records(ctx, fmt.Sprintf(`SELECT p.state, p.run_id, r.position, r.lag_ms,
		TIMESTAMPDIFF(MICROSECOND, r.updated, UTC_TIMESTAMP(3)) AS idle_us,
		NOT r.fenced AND IS_USED_LOCK(CONCAT('%s', p.run_id)) IS NOT NULL AS running,
		COALESCE(c.row_count, 0) + (SELECT COALESCE(SUM(row_count), 0) FROM %s WHERE pair_id=p.id) AS row_count
		FROM %s p LEFT JOIN %s r ON r.id=p.run_id LEFT JOIN %s c ON c.pair_id=p.id`,
		runLock, s.table("ranges"), s.table("pairs"), s.table("runs"), s.table("counts"))+where)
	if err != nil {
		return nil, fmt.Errorf("read the stored progress: %w", err)
	}
	pairs := make([]*Pair, len(rows))
	for i, row := range rows {
		if pairs[i], err = parsePair(row); err != nil {
			return nil, fmt.Errorf("the stored progress in %s is damaged: %w", s.Name("pairs"), err)
		}
	}
	slices.SortFunc(pairs, func(a, b *Pair) int {
		return strings.Compare(a.Source.SQL()+a.Target.SQL(), b.Source.SQL()+b.Target.SQL())
	})
	return pairs, nil
}

func parsePair(row conn.Record) (*Pair, error) {
	pair := &Pair{Run: row.Int("run_id"), Running: row.Int("running") == 1, Rows: max(0, row.Int("row_count"))}
	if err := json.Unmarshal([]byte(row["state"]), pair); err != nil {
		return nil, err
	}
	reached, err := parsePosition(row["position"])
	if pair.Reached = reached; pair.Positioned() && !reached.IsZero() {
		pair.Position = reached.Merge(pair.Position)
	}
	pair.Lag = time.Duration(row.Int("lag_ms")) * time.Millisecond
	if !pair.Running {
		pair.Lag += time.Duration(row.Int("idle_us")) * time.Microsecond
	}
	return pair, err
}

// Ranges reads the finished ranges of a pair's copy, in key order.
func (s *Store) Ranges(ctx context.Context, pair *Pair) ([]Range, error) {
	rows, err := s.db.Records(ctx, fmt.Sprintf("SELECT bounds FROM %s WHERE pair_id=%d ORDER BY id", s.table("ranges"), pair.ID()))
	ranges := make([]Range, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		err = json.Unmarshal([]byte(rows[i]["bounds"]), &ranges[i])
	}
	if err != nil {
		return nil, fmt.Errorf("read the finished ranges of %s: %w", pair.Source, err)
	}
	return ranges, nil
}

// Hidden counts, by pair ID, the live rows that a newer row with the same key hides.
func (s *Store) Hidden(ctx context.Context, pairs []*Pair) (map[int64]int64, error) {
	tracked := slices.DeleteFunc(slices.Clone(pairs), func(p *Pair) bool { return !p.Tracked })
	if len(tracked) == 0 {
		return nil, nil
	}
	rows, err := s.db.Records(ctx, fmt.Sprintf(`SELECT pair_id, COUNT(*) AS hidden FROM %s l WHERE pair_id IN (%s)
		AND EXISTS (SELECT 1 FROM %[1]s n WHERE n.key_hash=l.key_hash AND n.seq>l.seq) GROUP BY pair_id`,
		s.table("live_rows"), idList(tracked, (*Pair).ID)))
	if err != nil {
		return nil, fmt.Errorf("count the hidden rows: %w", err)
	}
	hidden := make(map[int64]int64, len(rows))
	for _, row := range rows {
		hidden[row.Int("pair_id")] = row.Int("hidden")
	}
	return hidden, nil
}

func idList[T any](items []T, id func(T) int64) string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = fmt.Sprint(id(item))
	}
	return strings.Join(ids, ",")
}
