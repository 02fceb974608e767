package apply

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/schema"
)

// Bounds of a delete from a table without a key.
const (
	scanBytesPerRow = 128 // of a statement, for a digest and a filter
	// A row that keeps copies gets a DELETE ... LIMIT of its own, which is a scan.
	// Past this many, all copies go in the one scan and the kept ones come back,
	ownScans = 4
	// unless there are more of them than this.
	mostReinserted = 1000
)

// copies is a distinct row of the target that is to lose copies.
type copies struct {
	row          values.Row
	found, going int
}

// deleteCopies removes one copy of a row for each time that it is listed.
//
// SQL cannot compare every type exactly, so one scan reads the likely rows, Go
// picks the matches, and another scan deletes them by the server's own digest.
func (t *Table) deleteCopies(ctx context.Context, s *script, rows []values.Row) error {
	for some := range slices.Chunk(rows, max(1, s.server.MaxPacket()/scanBytesPerRow)) {
		filter, err := t.filter(some, s.server.MaxPacket()/2)
		if err != nil {
			return err
		}
		found, err := t.findCopies(ctx, s, some, filter)
		if err != nil {
			return err
		}
		if err := t.deleteFound(ctx, s, found, filter); err != nil {
			return err
		}
	}
	return nil
}

// findCopies counts the target's copies of these rows, by digest.
func (t *Table) findCopies(ctx context.Context, s *script, rows []values.Row, filter string) (map[string]*copies, error) {
	wanted := map[xxh3.Uint128]*copies{}
	for _, row := range rows {
		id, err := t.rowID(row)
		if err != nil {
			return nil, err
		}
		if wanted[id] == nil {
			wanted[id] = &copies{row: row}
		}
		wanted[id].going++
	}
	found := map[string]*copies{}
	var canonical []byte
	query := "SELECT " + readBack(t.written) + "," + t.digest() + " FROM " + t.name + " WHERE " + filter
	err := s.stream(ctx, []byte(query), func(cells [][]byte) error {
		canonical = canonical[:0]
		for i, field := range t.written {
			canonical = field.AppendCanonical(canonical, cells[i])
		}
		want, digest := wanted[xxh3.Hash128(canonical)], cells[len(t.written)]
		if want == nil {
			return nil
		}
		if found[string(digest)] == nil {
			found[string(digest)] = &copies{row: want.row}
		}
		c := found[string(digest)]
		if c.found++; want.found < want.going {
			want.found++
			c.going++
		}
		return nil
	})
	for _, want := range wanted {
		if err == nil && t.Progress.FullCopy && want.found < want.going {
			err = t.drift(fmt.Sprintf("it holds %d copies of row %s, and the source changed %d", want.found, t.describe(want.row), want.going))
		}
	}
	return found, err
}

func (t *Table) deleteFound(ctx context.Context, s *script, found map[string]*copies, filter string) error {
	keeping := 0
	for _, c := range found {
		if c.going > 0 && c.going < c.found {
			keeping++
		}
	}
	var digests []string
	var back []values.Row
	total := 0
	for _, digest := range slices.Sorted(maps.Keys(found)) {
		switch c := found[digest]; {
		case c.going == 0:
		case c.going == c.found || (keeping > ownScans && !t.extra && c.found-c.going <= mostReinserted):
			digests, total = append(digests, digest), total+c.found
			back = append(back, slices.Repeat([]values.Row{c.row}, c.found-c.going)...)
		default:
			own, err := t.filter([]values.Row{c.row}, s.limit())
			if err == nil {
				err = t.deleteDigests(ctx, s, own, []string{digest}, c.going)
			}
			if err != nil {
				return err
			}
		}
	}
	if err := t.deleteDigests(ctx, s, filter, digests, total); err != nil {
		return err
	}
	return t.insert(ctx, s, t.written, back, collide)
}

func (t *Table) deleteDigests(ctx context.Context, s *script, filter string, digests []string, rows int) error {
	if rows == 0 {
		return nil
	}
	statement := fmt.Appendf(nil, "DELETE FROM %s WHERE %s AND %s IN ('%s') LIMIT %d", t.name, filter, t.digest(), strings.Join(digests, "','"), rows)
	return s.add(ctx, statement, step{check: func(r conn.Result, _ [][][]byte) error {
		if r.Affected != int64(rows) {
			return t.drift("its rows changed while the sync was deleting them")
		}
		return nil
	}})
}

// rowID is the same for a row however it was read, and differs for any other.
func (t *Table) rowID(row values.Row) (xxh3.Uint128, error) {
	var canonical []byte
	for _, field := range t.written {
		value, err := t.fit(field, row)
		if err != nil {
			return xxh3.Uint128{}, err
		}
		canonical = field.AppendCanonical(canonical, value)
	}
	return xxh3.Hash128(canonical), nil
}

func readBack(fields []*values.Field) string {
	expressions := make([]string, len(fields))
	for i, field := range fields {
		expressions[i] = field.ReadBack()
	}
	return strings.Join(expressions, ",")
}

// digest is an expression that tells the target's rows apart.
func (t *Table) digest() string {
	parts := make([]string, len(t.written))
	for i, field := range t.written {
		form := "IFNULL(HEX(CAST(%s AS BINARY)),'-')"
		if !field.Narrows() || field.To.Length > 255 {
			form = "IFNULL(SHA2(%s,256),'-')" // joined whole, long values could pass the packet limit
		}
		parts[i] = fmt.Sprintf(form, values.Select(field.To))
	}
	return "LEFT(SHA2(CONCAT_WS(','," + strings.Join(parts, ",") + "),256),32)"
}

// filter is a cheap condition, of at most that size, that all these rows meet and few others.
func (t *Table) filter(rows []values.Row, size int) (string, error) {
	const mostColumns = 3
	type choice struct {
		field    *values.Field
		distinct map[string]bool
		null     bool
		indexed  bool
	}
	var choices []choice
	for _, field := range t.written {
		c := choice{field: field, distinct: map[string]bool{}}
		c.indexed = slices.ContainsFunc(t.Pair.Target.Indexes, func(index schema.Index) bool { return index.Parts[0].Column == field.To.Name })
		length := 0
		for _, row := range rows {
			value, err := t.fit(field, row)
			if err != nil {
				return "", err
			}
			if c.null = c.null || value == nil; value != nil && field.Narrows() && length <= size && !c.distinct[string(value)] {
				c.distinct[string(value)], length = true, length+len(value)
			}
		}
		if field.Narrows() && length <= size {
			choices = append(choices, c)
		}
	}
	rank := func(c choice) int {
		if c.indexed {
			return len(c.distinct) + len(rows)
		}
		return len(c.distinct)
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(rank(b), rank(a)) })
	filter := []byte("TRUE")
	for _, c := range choices[:min(len(choices), mostColumns)] {
		var alternatives [][]byte
		if c.null {
			alternatives = append(alternatives, []byte(c.field.Operand()+"<=>NULL"))
		}
		if len(c.distinct) > 0 {
			in := append(appendOperand(nil, c.field), " IN "...)
			listed := slices.Sorted(maps.Keys(c.distinct))
			if len(listed) == 1 {
				// The optimizer would make it an equality, and put the literal in the column's place inside the digest.
				listed = append(listed, listed[0])
			}
			for i, value := range listed {
				in = c.field.AppendKey(append(in, "(,"[min(i, 1)]), append([]byte{}, value...))
			}
			alternatives = append(alternatives, append(in, ')'))
		}
		if condition := bytes.Join(alternatives, []byte(" OR ")); len(filter)+len(condition) < size {
			filter = fmt.Appendf(filter, " AND (%s)", condition)
		}
	}
	return string(filter), nil
}
