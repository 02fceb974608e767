package apply

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/rowtally/rowtally/engine/internal/values"
)

// weights holds, per key field and fitted value, bytes that are the same exactly when the values collate as equal.
type weights map[*values.Field]map[string][]byte

// weigh asks the target for the weights of the text in the changes' keys.
func weigh(ctx context.Context, s *script, changes []liveChange) (weights, error) {
	all := weights{}
	for _, c := range changes {
		for _, field := range c.table.key {
			if !field.Collates() {
				continue
			}
			value, err := c.table.fit(field, c.row)
			if err != nil {
				return nil, err
			}
			if all[field] == nil {
				all[field] = map[string][]byte{}
			}
			all[field][string(value)] = nil
		}
	}
	for field, weight := range all {
		if err := weighField(ctx, s, field, weight); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func weighField(ctx context.Context, s *script, field *values.Field, weight map[string][]byte) error {
	collated := func(text string) string {
		return "CONVERT('" + text + "' USING " + field.To.Charset + ") COLLATE " + field.To.Collation
	}
	// Most collations compare as if the shorter text were padded with spaces.
	var padding []byte
	err := s.stream(ctx, []byte("SELECT IF("+collated("a")+"="+collated("a ")+", WEIGHT_STRING("+collated(" ")+"), '')"), func(row [][]byte) error {
		padding = bytes.Clone(row[0])
		return nil
	})
	if err != nil {
		return err
	}
	open := "WEIGHT_STRING(("
	if len(padding) > 0 {
		open = "WEIGHT_STRING(RTRIM("
	}
	texts := slices.Collect(maps.Keys(weight))
	query := list{head: "SELECT ", separator: ",", most: 500}
	query.item = func(to []byte, i int) ([]byte, error) {
		return append(field.AppendKey(append(to, open...), append([]byte{}, texts[i]...)), ")) w"...), nil
	}
	query.send = func(statement []byte, first, _ int) error {
		return s.stream(ctx, statement, func(row [][]byte) error {
			for i, w := range row {
				for len(padding) > 0 && bytes.HasSuffix(w, padding) {
					w = w[:len(w)-len(padding)]
				}
				weight[texts[first+i]] = append([]byte{}, w...)
			}
			return nil
		})
	}
	return query.write(len(texts), s.limit())
}
