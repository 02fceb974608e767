package census

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// weigh hashes texts by their weights under the column's collation, which the server computes.
func weigh(ctx context.Context, db *conn.DB, column schema.Column, texts []*cell) error {
	// A statement spells each byte in two hex digits.
	limit := db.Server.MaxPacket() / 4
	var group []*cell
	size := 0
	for _, text := range texts {
		cost := len(text.text) + 64
		if cost > limit {
			continue // it keeps the hash of its bytes
		}
		if size+cost > limit {
			if err := weighGroup(ctx, db, column, group); err != nil {
				return err
			}
			group, size = nil, 0
		}
		group, size = append(group, text), size+cost
	}
	return weighGroup(ctx, db, column, group)
}

func weighGroup(ctx context.Context, db *conn.DB, column schema.Column, texts []*cell) error {
	if len(texts) == 0 {
		return nil
	}
	collate := " USING " + column.Charset + ") COLLATE " + column.Collation + ") w"
	var query strings.Builder
	query.WriteString("SELECT WEIGHT_STRING(CONVERT(' '" + collate)
	var space []byte
	weights, into := make([][]byte, len(texts)), []any{&space}
	for i, value := range texts {
		text := value.text
		if column.DataType == "char" {
			text = strings.TrimRight(text, " ")
		}
		query.WriteString(",WEIGHT_STRING(CONVERT(" + conn.Text(text) + collate)
		into = append(into, &weights[i])
	}
	if err := db.QueryRowContext(ctx, query.String()).Scan(into...); err != nil {
		return fmt.Errorf("compare under %s on the target: %w", column.Collation, err)
	}
	// All collations but those of Unicode 9.0 ignore trailing spaces.
	pads := !strings.Contains(column.Collation, "_0900_") && len(space) > 0
	for i, weight := range weights {
		for pads && bytes.HasSuffix(weight, space) {
			weight = weight[:len(weight)-len(space)]
		}
		texts[i].hash = xxh3.Hash(weight)
	}
	return nil
}
