package apply

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/internal/values"
)

// hash names a key or a row among the stored live rows.
type hash [16]byte

func appendHash(to []byte, h hash) []byte {
	return append(hex.AppendEncode(append(to, "X'"...), h[:]), '\'')
}

// liveChange is the arrival or the end of a source row under an upsert key that rows may share.
type liveChange struct {
	table    *Table
	row      values.Row
	ends     bool
	key, id  hash
	outlived bool // it arrived and ended within the batch
}

// liveRows is the state table of every live source row, in order of arrival.
// The target shows the last one of each key.
type liveRows struct {
	name string // quoted
	s    *script
}

// apply stores changes into one target table, and rewrites the keys that they touch.
func (l liveRows) apply(ctx context.Context, changes []liveChange) error {
	if err := l.identify(ctx, changes); err != nil {
		return err
	}
	stored, err := l.find(ctx, changes)
	if err != nil {
		return err
	}
	ended, unmatched := settle(changes, stored)
	if unmatched != nil {
		return unmatched.table.drift("the stored progress lacks row " + unmatched.table.describe(unmatched.row) + ", which the source changed")
	}
	deletes := list{head: "DELETE FROM " + l.name + " WHERE seq IN (", separator: ",", tail: ")", most: 5000, send: l.send(ctx)}
	deletes.item = func(to []byte, i int) ([]byte, error) { return strconv.AppendInt(to, ended[i], 10), nil }
	if err := deletes.write(len(ended), l.s.limit()); err != nil {
		return err
	}
	arrived := slices.DeleteFunc(slices.Clone(changes), func(c liveChange) bool { return c.ends || c.outlived })
	inserts := list{head: "INSERT INTO " + l.name + " (key_hash,row_hash,pair_id,body) VALUES ", separator: ",", send: l.send(ctx)}
	inserts.item = func(to []byte, i int) ([]byte, error) { return arrived[i].appendTuple(append(to, '(')), nil }
	if err := inserts.write(len(arrived), l.s.limit()); err != nil {
		return err
	}
	return l.show(ctx, changes, arrived)
}

func (l liveRows) send(ctx context.Context) func([]byte, int, int) error {
	return func(statement []byte, _, _ int) error { return l.s.add(ctx, statement, step{}) }
}

func (c liveChange) appendTuple(to []byte) []byte {
	body := make(values.Row, len(c.table.links))
	for i, at := range c.table.links {
		body[i] = c.row[at]
	}
	to = appendHash(append(appendHash(to, c.key), ','), c.id)
	to = strconv.AppendInt(append(to, ','), c.table.id, 10)
	return append(values.AppendBinary(append(to, ','), body.Append(nil)), ')')
}

// liveRow reads the stored body of a live row.
func (t *Table) liveRow(stored []byte) (values.Row, error) {
	body, _, err := values.Decode(slices.Clone(stored))
	if err == nil && len(body) != len(t.links) {
		err = t.drift("its columns are not those of the stored rows")
	}
	if err != nil {
		return nil, err
	}
	row := make(values.Row, len(t.Pair.Source.Columns))
	for i, at := range t.links {
		row[at] = body[i]
	}
	return row, nil
}

// settle matches each ending row with its oldest live copy: a stored one, whose
// number it returns, or else one of the batch, which it marks. Where a full
// copy backs the table, it also returns a row that has no copy.
func settle(changes []liveChange, stored map[hash][]int64) (ended []int64, unmatched *liveChange) {
	arrived := map[hash][]int{}
	for i := range changes {
		switch c := &changes[i]; {
		case !c.ends:
			arrived[c.id] = append(arrived[c.id], i)
		case len(stored[c.id]) > 0:
			ended, stored[c.id] = append(ended, stored[c.id][0]), stored[c.id][1:]
		case len(arrived[c.id]) > 0:
			changes[arrived[c.id][0]].outlived, arrived[c.id] = true, arrived[c.id][1:]
		case c.table.Progress.FullCopy:
			return nil, c
		}
	}
	return ended, nil
}

// identify hashes each row, and its key as the target compares it.
func (l liveRows) identify(ctx context.Context, changes []liveChange) error {
	weights, err := weigh(ctx, l.s, changes)
	if err != nil {
		return err
	}
	var key []byte
	for i := range changes {
		c := &changes[i]
		key = binary.BigEndian.AppendUint64(key[:0], uint64(c.table.targetID))
		for _, field := range c.table.key {
			value, err := c.table.fit(field, c.row)
			if err != nil {
				return err
			}
			if value != nil && field.Collates() {
				value = weights[field][string(value)]
			}
			key = field.AppendCanonicalKey(key, value)
		}
		id, err := c.table.rowID(c.row)
		if err != nil {
			return err
		}
		id.Lo ^= uint64(c.table.id)
		c.key, c.id = xxh3.Hash128(key).Bytes(), id.Bytes()
	}
	return nil
}

// find lists the numbers of the oldest stored copies of the rows that end.
func (l liveRows) find(ctx context.Context, changes []liveChange) (map[hash][]int64, error) {
	ending, keys := map[hash]int{}, map[hash]bool{}
	for _, c := range changes {
		if c.ends {
			ending[c.id]++
			keys[c.key] = true
		}
	}
	stored := map[hash][]int64{}
	return stored, l.query(ctx, "SELECT row_hash, seq FROM "+l.name+" FORCE INDEX (key_hash) WHERE key_hash IN (", ") ORDER BY key_hash, seq",
		slices.Collect(maps.Keys(keys)), func(row [][]byte) error {
			id := hash(row[0])
			seq, err := strconv.ParseInt(string(row[1]), 10, 64)
			if len(stored[id]) < ending[id] {
				stored[id] = append(stored[id], seq)
			}
			return err
		})
}

func (l liveRows) query(ctx context.Context, head, tail string, keys []hash, each func([][]byte) error) error {
	return list{
		head: head, separator: ",", tail: tail, most: 5000,
		item: func(to []byte, i int) ([]byte, error) { return appendHash(to, keys[i]), nil },
		send: func(query []byte, _, _ int) error { return l.s.stream(ctx, query, each) },
	}.write(len(keys), l.s.limit())
}

// show makes the target hold the newest live row of every touched key.
func (l liveRows) show(ctx context.Context, changes, arrived []liveChange) error {
	shown, vacant := map[hash]liveChange{}, map[hash]liveChange{}
	for _, c := range arrived {
		shown[c.key] = c
	}
	for _, c := range changes {
		if _, ok := shown[c.key]; !ok {
			vacant[c.key] = c
		}
	}
	err := l.query(ctx, "SELECT key_hash, pair_id, body FROM "+l.name+" JOIN (SELECT MAX(seq) AS seq FROM "+l.name+" WHERE key_hash IN (",
		") GROUP BY key_hash) newest USING (seq)", slices.Collect(maps.Keys(vacant)), func(row [][]byte) (err error) {
			key := hash(row[0])
			c := vacant[key]
			if pair, _ := strconv.ParseInt(string(row[1]), 10, 64); pair != c.table.id {
				target := c.table.Pair.Route.Target
				if c.table, err = c.table.Sibling(pair); c.table == nil {
					return cmp.Or(err, fmt.Errorf("%s: a hidden row comes from a source table that this job does not select; select it again, or pass --recopy", target))
				}
			}
			c.row, err = c.table.liveRow(row[2])
			shown[key] = c
			delete(vacant, key)
			return err
		})
	if err != nil {
		return err
	}
	for table, rows := range byTable(vacant) {
		if err := table.deleteKeys(ctx, l.s, rows); err != nil {
			return err
		}
	}
	for table, rows := range byTable(shown) {
		if err := table.store(ctx, l.s, writes{added: rows}); err != nil {
			return err
		}
	}
	return nil
}

func byTable(changes map[hash]liveChange) map[*Table][]values.Row {
	rows := map[*Table][]values.Row{}
	for _, c := range changes {
		rows[c.table] = append(rows[c.table], c.row)
	}
	return rows
}
