package view

import (
	"context"
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// lockKind is a way to keep writers off a table.
type lockKind int

const (
	// readLock holds up nobody while it waits, so overlapping writers can starve it.
	readLock lockKind = iota
	// writeLock gets through them. It also locks the tables of triggers and, on
	// 8.x, of foreign keys, which could make the application a deadlock victim.
	writeLock
	// flushLock gets through too. It needs RELOAD, and behind a long query it
	// keeps the table closed even after it has timed out.
	flushLock
)

func (k lockKind) statement(tables []schema.Name) string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = table.SQL()
	}
	switch k {
	case writeLock:
		return "LOCK TABLES " + strings.Join(names, " WRITE,") + " WRITE"
	case flushLock:
		return "FLUSH TABLES " + strings.Join(names, ",") + " WITH READ LOCK"
	default:
		return "LOCK TABLES " + strings.Join(names, " READ,") + " READ"
	}
}

// forceful picks the safest lock that overlapping writers cannot starve.
func (l *Locker) forceful(ctx context.Context, tables []schema.Name) (lockKind, error) {
	var ties, mentions []string
	for _, table := range tables {
		database, name := conn.Text(table.Database), conn.Text(table.Table)
		ties = append(ties, fmt.Sprintf("SELECT 1 FROM information_schema.triggers WHERE event_object_schema=%s AND event_object_table=%s", database, name))
		if l.source.Server.AtLeast(80000) {
			ties = append(ties, fmt.Sprintf(`SELECT 1 FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND
				((table_schema=%s AND table_name=%s) OR (referenced_table_schema=%[1]s AND referenced_table_name=%[2]s))`, database, name))
		}
		mentions = append(mentions, "INSTR(info,"+name+")")
	}
	tied, err := l.source.Records(ctx, strings.Join(ties, " UNION ALL ")+" LIMIT 1")
	if err != nil {
		return readLock, err
	}
	if len(tied) == 0 && !l.source.Server.On("read_only") {
		return writeLock, nil
	}
	long, err := l.source.Records(ctx, "SELECT 1 FROM information_schema.processlist WHERE time>0 AND ("+strings.Join(mentions, " OR ")+")")
	if err != nil || len(long) > 0 {
		return readLock, err
	}
	return flushLock, nil
}
