package census

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// scale hashes the values of one column. Text is hashed by its weight under the
// column's collation, which the target computes.
type scale struct {
	db     *conn.DB
	column schema.Column
	// padding is the weight of a space, if the collation ignores those at the end.
	padding []byte
	// ascii holds the weight of each ASCII character, if a text weighs as its characters in a row.
	ascii [][]byte
}

// letterByLetter matches the common collations with one level, and no pair of ASCII letters that sorts as one.
var letterByLetter = regexp.MustCompile(`^(utf8|utf8mb4|latin1|ascii)_(bin|general_ci|unicode_ci|unicode_520_ci|swedish_ci|0900_ai_ci)$`)

func newScale(ctx context.Context, db *conn.DB, column schema.Column) (*scale, error) {
	s := &scale{db: db, column: column}
	if column.Collation == "" {
		return s, nil
	}
	characters := make([]string, utf8.RuneSelf)
	for i := range characters {
		characters[i] = string(rune(i))
	}
	weights, err := s.ask(ctx, characters)
	if err != nil {
		return nil, err
	}
	if !strings.Contains(column.Collation, "_0900_") {
		s.padding = weights[' ']
	}
	if letterByLetter.MatchString(column.Collation) {
		s.ascii = weights
	}
	return s, nil
}

func (s *scale) hash(ctx context.Context, values []*cell) error {
	// A statement spells each byte in two hex digits, and each value takes some words too.
	limit := s.db.Server.MaxPacket() / 4
	const words = 64
	var unknown []*cell
	var weight []byte
	size := 0
	for _, value := range values {
		text := s.stored(value)
		switch {
		case value.null:
		case s.column.Collation == "", len(text)+words > limit:
			value.hash = xxh3.HashString(text)
		case s.ascii != nil && !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }):
			weight = weight[:0]
			for _, character := range []byte(text) {
				weight = append(weight, s.ascii[character]...)
			}
			value.hash = s.hashWeight(weight)
		default:
			if size += len(text) + words; size > limit {
				if err := s.hashOnServer(ctx, unknown); err != nil {
					return err
				}
				unknown, size = nil, len(text)+words
			}
			unknown = append(unknown, value)
		}
	}
	return s.hashOnServer(ctx, unknown)
}

// stored is the text as the column gives it back.
func (s *scale) stored(value *cell) string {
	if s.column.DataType == "char" {
		return strings.TrimRight(value.text, " ")
	}
	return value.text
}

func (s *scale) hashWeight(weight []byte) uint64 {
	for len(s.padding) > 0 && bytes.HasSuffix(weight, s.padding) {
		weight = weight[:len(weight)-len(s.padding)]
	}
	return xxh3.Hash(weight)
}

func (s *scale) hashOnServer(ctx context.Context, values []*cell) error {
	if len(values) == 0 {
		return nil
	}
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = s.stored(value)
	}
	weights, err := s.ask(ctx, texts)
	for i, weight := range weights {
		values[i].hash = s.hashWeight(weight)
	}
	return err
}

func (s *scale) ask(ctx context.Context, texts []string) ([][]byte, error) {
	calls, weights, into := make([]string, len(texts)), make([][]byte, len(texts)), make([]any, len(texts))
	for i, text := range texts {
		calls[i] = fmt.Sprintf("WEIGHT_STRING(CONVERT(%s USING %s) COLLATE %s) w", conn.Text(text), s.column.Charset, s.column.Collation)
		into[i] = &weights[i]
	}
	if err := s.db.QueryRowContext(ctx, "SELECT "+strings.Join(calls, ",")).Scan(into...); err != nil {
		return nil, fmt.Errorf("compare under %s on the target: %w", s.column.Collation, err)
	}
	return weights, nil
}
