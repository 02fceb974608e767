package apply

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/schema"
)

// SeqColumn carries a live row's number through a schema change.
const SeqColumn = "_rowtally_seq"

// Export copies a tracked pair's live rows into a table of the source's
// definition plus [SeqColumn], where MySQL itself can change their shape.
func (b *Batch) Export(ctx context.Context, t *Table, into schema.Name) error {
	source := t.Pair.Source
	seq := schema.Column{Name: SeqColumn, DataType: "bigint", Type: "bigint"}
	scratch := &Table{Spec: t.Spec, name: into.SQL(), fields: []*values.Field{values.NewField(len(source.Columns), seq, seq, t.Zone)}}
	for _, field := range t.fields {
		if !field.From.Generated() {
			scratch.fields = append(scratch.fields, values.NewField(field.At, field.From, field.From, t.Zone))
		}
	}
	scratch.written = scratch.fields
	err := b.pages(ctx, b.liveRows().name, fmt.Sprint("pair_id=", t.id), func(stored []storedRow) error {
		rows := make([]values.Row, len(stored))
		for i, s := range stored {
			row, err := t.liveRow(s.body)
			if err != nil {
				return err
			}
			rows[i] = append(row, strconv.AppendInt(nil, s.seq, 10))
		}
		return scratch.insert(ctx, &b.script, scratch.fields, rows, collide)
	})
	if err != nil {
		return err
	}
	return b.script.flush(ctx)
}

// Import stores the reshaped rows as the live rows of t, which has the new definition. They keep their order.
func (b *Batch) Import(ctx context.Context, t *Table, from schema.Name, reader *conn.Session) error {
	live := b.liveRows()
	var changes []liveChange
	var seqs [][]byte
	size := 0
	store := func() error {
		err := live.identify(ctx, changes)
		if err == nil {
			replaces := list{head: "REPLACE INTO " + live.name + " (seq,key_hash,row_hash,pair_id,body) VALUES ", separator: ",", send: live.send(ctx)}
			replaces.item = func(to []byte, i int) ([]byte, error) {
				return changes[i].appendTuple(append(append(append(to, '('), seqs[i]...), ',')), nil
			}
			err = replaces.write(len(changes), b.script.limit())
		}
		changes, seqs, size = nil, nil, 0
		return err
	}
	err := reader.Stream(ctx, "SELECT "+t.SelectList()+","+SeqColumn+" FROM "+from.SQL(), func(cells [][]byte) error {
		row := values.Row(cells).Clone()
		changes, seqs = append(changes, liveChange{table: t, row: row}), append(seqs, slices.Clone(row[len(row)-1]))
		if size += row.Size(); size < pageSize {
			return nil
		}
		return store()
	})
	if err == nil {
		err = store()
	}
	if err != nil {
		return err
	}
	return b.script.flush(ctx)
}
