package mend

import (
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/internal/value"
)

// spell gives the literals, and counts those that strict mode refuses.
func spell(columns []*value.Column, cells []row.Cell, written []int) (literals []string, lenient int) {
	for _, at := range written {
		literals = append(literals, columns[at].Literal(cells[at]))
		if columns[at].Lenient(cells[at]) {
			lenient++
		}
	}
	return literals, lenient
}

func size(literals []string) (bytes int) {
	for _, literal := range literals {
		bytes += len(literal)
	}
	return bytes
}

// write adds a statement that stores some cells. Values that would not fit a packet go ahead of it, in pieces.
func (m *Table) write(out statements, columns []*value.Column, cells []row.Cell, written []int, statement func([]string) string) error {
	literals, lenient := spell(columns, cells, written)
	var all []string
	for i, at := range written {
		variable := fmt.Sprintf("@rowtally_%d", i)
		stored, ok := columns[at].FromVariable(cells[at], variable)
		if !ok || len(literals[i]) <= m.maxPacket/2/len(written) || cells[at].Kind == row.Null || size(literals) <= m.maxPacket/2 {
			continue
		}
		literals[i], all = stored, append(all, "SET "+variable+" = X''")
		for piece := range slices.Chunk(cells[at].Data, m.maxPacket/4) {
			all = append(all, fmt.Sprintf("SET %[1]s = CONCAT(%[1]s, X'%[2]X')", variable, piece))
		}
		if len(cells[at].Data) > m.maxPacket { // CONCAT would give NULL
			return fmt.Errorf("%s: a value of %s has %d bytes, more than the target takes; raise its max_allowed_packet",
				m.table.Name(), columns[at].Target.Name, len(cells[at].Data))
		}
	}
	last := statement(literals)
	if lenient > 0 {
		m.lax, last = true, leniently(last, lenient)
	}
	for _, text := range append(all, last) {
		if err := out.add(text); err != nil {
			return err
		}
	}
	return nil
}

// leniently runs a statement outside strict mode. Each value that needs this draws one
// warning; any more means that another was cut, and the invalid mode then stops the script.
func leniently(statement string, warnings int) string {
	return fmt.Sprintf("SET sql_mode = '%s', sql_notes = 0; %s; SET sql_mode = IF(@@warning_count > %d, 'a value does not fit its column', '%s'), sql_notes = 1",
		lenientMode, statement, warnings, strictMode)
}
