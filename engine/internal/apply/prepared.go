package apply

import (
	"context"
	"fmt"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// pageSize is about how many bytes of stored rows are read at a time.
const pageSize = 4 << 20

func xidLiteral(xid string) []byte { return appendHash(nil, xxh3.HashString128(xid).Bytes()) }

// Prepare stores a change of an XA transaction, whose fate is not known yet.
func (b *Batch) Prepare(ctx context.Context, xid string, t *Table, c binlog.Change) error {
	body := []byte{0}
	if c.Cascades {
		body[0] = 1
	}
	statement := fmt.Appendf(nil, "INSERT INTO %s (xid,pair_id,body) VALUES (%s,%d,", b.store.Name("prepared_rows").SQL(), xidLiteral(xid), t.id)
	return b.script.add(ctx, append(values.AppendBinary(statement, c.After.Append(c.Before.Append(body))), ')'), step{})
}

// Resolve removes the stored changes of an XA transaction for these pairs, which
// map to their subscriptions. With commit set, it first passes them on, page by page.
func (b *Batch) Resolve(ctx context.Context, xid string, pairs map[int64]int, commit func([]binlog.Change) error) error {
	table := b.store.Name("prepared_rows").SQL()
	return b.pages(ctx, table, "xid="+string(xidLiteral(xid)), func(rows []storedRow) error {
		var changes []binlog.Change
		var ours []int64
		for _, row := range rows {
			subscription, ok := pairs[row.pair]
			if !ok {
				continue
			}
			c := binlog.Change{Table: subscription, Cascades: row.body[0] == 1}
			var rest []byte
			var err error
			if c.Before, rest, err = values.Decode(row.body[1:]); err == nil {
				c.After, _, err = values.Decode(rest)
			}
			if err != nil {
				return err
			}
			changes, ours = append(changes, c), append(ours, row.seq)
		}
		if commit != nil {
			if err := commit(changes); err != nil {
				return err
			}
		}
		deletes := list{head: "DELETE FROM " + table + " WHERE seq IN (", separator: ",", tail: ")", send: b.liveRows().send(ctx)}
		deletes.item = func(to []byte, i int) ([]byte, error) { return strconv.AppendInt(to, ours[i], 10), nil }
		return deletes.write(len(ours), b.script.limit())
	})
}

// storedRow is a row of the live or the prepared rows.
type storedRow struct {
	seq, pair int64
	body      []byte
}

// pages reads stored rows in order, a bounded number of bytes at a time.
func (b *Batch) pages(ctx context.Context, table, where string, each func([]storedRow) error) error {
	for after, limit := int64(0), 16; ; {
		var rows []storedRow
		size := 0
		query := fmt.Appendf(nil, "SELECT seq, pair_id, body FROM %s WHERE %s AND seq>%d ORDER BY seq LIMIT %d", table, where, after, limit)
		seen := 0
		err := b.script.stream(ctx, query, func(cells [][]byte) error {
			if seen++; size < 2*pageSize {
				seq, _ := strconv.ParseInt(string(cells[0]), 10, 64)
				pair, _ := strconv.ParseInt(string(cells[1]), 10, 64)
				rows, size = append(rows, storedRow{seq, pair, append([]byte{}, cells[2]...)}), size+len(cells[2])+128
			}
			return nil
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		if err := each(rows); err != nil || (seen < limit && seen == len(rows)) {
			return err
		}
		after, limit = rows[len(rows)-1].seq, min(5000, max(1, len(rows)*pageSize/size))
	}
}
