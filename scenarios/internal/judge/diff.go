package judge

import (
	"database/sql"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

// Bounds on what a failure shows.
const (
	shownRows  = 20
	shownBytes = 200
)

// Exactly fails unless the table holds the rows that a scenario file lists.
func Exactly(name string, listed [][]*string, found sqlrows.Table) error {
	expected := make([]sqlrows.Row, len(listed))
	for i, cells := range listed {
		if len(cells) != len(found.Columns) {
			return &outcome.Failure{Kind: outcome.WrongRows, Message: fmt.Sprintf("%s has the %d columns %s, and expected row %d has %d values",
				name, len(found.Columns), strings.Join(found.Columns, ", "), i+1, len(cells))}
		}
		for j, cell := range cells {
			expected[i] = append(expected[i], asRead(cell, found.Types[j]))
		}
	}
	return diff(name, expected, found)
}

// asRead is a value of a scenario file as the driver would return it.
func asRead(cell *string, columnType string) sql.NullString {
	if cell == nil {
		return sql.NullString{}
	}
	text := *cell
	digits, isHex := strings.CutPrefix(text, "0x")
	if bytes, err := hex.DecodeString(digits); isHex && err == nil && holdsBytes(columnType) {
		text = string(bytes)
	} else if bits := map[string]int{"FLOAT": 32, "DOUBLE": 64}[columnType]; bits > 0 {
		if number, err := strconv.ParseFloat(text, bits); err == nil {
			text = strconv.FormatFloat(number, 'g', -1, bits)
		}
	} else if number, err := strconv.ParseUint(text, 10, 64); err == nil && (strings.HasSuffix(columnType, "INT") || columnType == "YEAR") {
		text = strconv.FormatUint(number, 10) // the driver drops ZEROFILL's zeros
	}
	return sql.NullString{String: text, Valid: true}
}

func holdsBytes(columnType string) bool {
	return strings.HasSuffix(columnType, "BINARY") || strings.HasSuffix(columnType, "BLOB") || columnType == "BIT" || columnType == "GEOMETRY"
}

// diff compares two multisets of rows.
func diff(name string, expected []sqlrows.Row, found sqlrows.Table) error {
	want, absent := mark(expected, found.Rows, found.Types)
	got, surplus := mark(found.Rows, expected, found.Types)
	if absent+surplus == 0 {
		return nil
	}
	return &outcome.Failure{
		Kind:    outcome.WrongRows,
		Message: fmt.Sprintf("%s: expected rows not found: %d of %d; found rows not expected: %d of %d", name, absent, len(expected), surplus, len(found.Rows)),
		Rows:    &outcome.Rows{Table: name, Columns: found.Columns, Expected: want, Found: got},
	}
}

// mark shows the rows, and counts those that have no partner among the others.
func mark(rows, others []sqlrows.Row, types []string) (shown []outcome.Row, unmatched int) {
	partners := map[string]int{}
	for _, row := range others {
		partners[identity(row)]++
	}
	small := max(len(rows), len(others)) <= shownRows
	for _, row := range rows {
		id := identity(row)
		partners[id]--
		alone := partners[id] < 0
		if alone {
			unmatched++
		}
		if small || (alone && len(shown) < shownRows) {
			shown = append(shown, outcome.Row{Values: show(row, types), Unmatched: alone})
		}
	}
	return shown, unmatched
}

func identity(row sqlrows.Row) string {
	var id strings.Builder
	for _, value := range row {
		fmt.Fprintf(&id, "%t%d:%s", value.Valid, len(value.String), value.String)
	}
	return id.String()
}

func show(row sqlrows.Row, types []string) []result.Value {
	values := make([]result.Value, len(row))
	for i, cell := range row {
		bytes := holdsBytes(types[i])
		v := result.Value{Null: !cell.Valid, Text: cell.String}
		v.Binary = !utf8.ValidString(v.Text) || (bytes && strings.ContainsFunc(v.Text, unicode.IsControl))
		v.Quoted = !v.Binary && !v.Null && (bytes || slices.Contains([]string{"CHAR", "VARCHAR", "ENUM", "SET"}, types[i]) || strings.HasSuffix(types[i], "TEXT"))
		if len(v.Text) > shownBytes {
			v.Length, v.Text = len(v.Text), v.Text[:shownBytes]
		}
		if v.Binary {
			v.Text = fmt.Sprintf("%X", v.Text)
		}
		v.Text = strings.ToValidUTF8(v.Text, "")
		values[i] = v
	}
	return values
}
