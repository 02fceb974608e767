package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// judge fails unless the target holds the source's tables and indexes, and those of its rows that meet the condition.
func judge(ctx context.Context, from, to place, shown string) error {
	var want, got map[string]string
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { want, err = from.digests(ctx, shown); return err })
	group.Go(func() (err error) { got, err = to.digests(ctx, "TRUE"); return err })
	if err := group.Wait(); err != nil {
		return err
	}
	for table, digest := range want {
		if got[table] != digest {
			return fmt.Errorf("wrong result in %s.%s: %q, where the source has %q", to.database, table, got[table], digest)
		}
	}
	if len(want) == 0 || !maps.Equal(want, got) {
		return fmt.Errorf("wrong result: %s has %d tables, and the source %d", to.database, len(got), len(want))
	}
	return nil
}

// digests describes each table by its rows' count and checksum, and the columns that it indexes.
func (p place) digests(ctx context.Context, condition string) (map[string]string, error) {
	where := " WHERE table_schema=" + conn.Text(p.database)
	columns, err := p.db.Records(ctx, "SELECT table_name, column_name, column_key FROM information_schema.columns"+where+" ORDER BY ordinal_position")
	if err != nil {
		return nil, err
	}
	values, digests := map[string][]string{}, map[string]string{}
	for _, c := range columns {
		table := c["table_name"]
		values[table] = append(values[table], "IFNULL(CAST("+conn.Quote(c["column_name"])+" AS BINARY),'\\\\N')")
		if c["column_key"] != "" {
			digests[table] += "key " + c["column_name"] + ", "
		}
	}
	for table, list := range values {
		rows, err := p.db.Records(ctx, fmt.Sprintf("SELECT COUNT(*) n, SUM(CRC32(CONCAT_WS('|',%s))) crc FROM %s.%s WHERE %s",
			strings.Join(list, ","), p.database, conn.Quote(table), condition))
		if err != nil {
			return nil, err
		}
		digests[table] += rows[0]["n"] + " rows, sum " + rows[0]["crc"]
	}
	return digests, nil
}

// bytes is the size of the place's rows on disk, without secondary indexes.
func (p place) bytes(ctx context.Context) (total int64, err error) {
	tables, err := schema.List(ctx, p.db, p.database)
	for _, table := range tables {
		err = cmp.Or(err, p.exec(ctx, "ANALYZE LOCAL TABLE "+table.SQL()))
	}
	if err == nil {
		err = p.db.QueryRowContext(ctx, "SELECT SUM(data_length) FROM information_schema.tables WHERE table_schema="+conn.Text(p.database)).Scan(&total)
	}
	return total, err
}
