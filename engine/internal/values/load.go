package values

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
)

// LoadFormat describes to LOAD DATA what [Field.AppendLoad] writes.
const LoadFormat = `CHARACTER SET binary FIELDS TERMINATED BY '\t' ENCLOSED BY '' ESCAPED BY '\\' LINES TERMINATED BY '\n'`

// LoadThrough is the expression that turns a loaded user variable into the
// column's value. It is empty if the text can go straight into the column.
func (f *Field) LoadThrough(variable string) string {
	switch {
	case f.to == kindEnum && f.plainLabels():
		return ""
	case f.to == kindBit || f.to == kindEnum || f.to == kindSet || f.to == kindYear:
		return "CAST(" + variable + " AS UNSIGNED)" // as text, these would be bytes, labels or the year 2000
	case f.to == kindJSON:
		return "CONVERT(" + variable + " USING utf8mb4)"
	case f.charset != "":
		return "CONVERT(" + variable + " USING " + f.charset + ")"
	}
	return ""
}

// plainLabels reports whether no label can be taken for a member's number, so that the server takes digits for one.
func (f *Field) plainLabels() bool {
	return slices.Contains([]string{"latin1", "ascii", "utf8", "utf8mb4"}, f.To.Charset) && sqltext.ASCII(f.To.Type) && !strings.Contains(f.To.Type, "?") &&
		!slices.ContainsFunc(f.To.Labels(), func(label string) bool { return !strings.ContainsFunc(label, unicode.IsLetter) })
}

// Loads reports whether a fitted value survives LOAD DATA. With a SET clause,
// that takes the next number for an AUTO_INCREMENT zero, whatever the SQL mode.
func (f *Field) Loads(value []byte) bool {
	if f.counter {
		return len(value) == 0 || (value[0] != '0' && string(value) != "-0e+00")
	}
	return f.to != kindJSON || plainJSON(value)
}

var loadEscapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n'}

// AppendLoad writes a fitted value as a field of LOAD DATA.
func (f *Field) AppendLoad(to, value []byte) []byte {
	if value == nil {
		return append(to, `\N`...)
	}
	start := 0
	if f.to <= kindJSON {
		for i, c := range value {
			if escaped := loadEscapes[c]; escaped != 0 {
				to, start = append(append(to, value[start:i]...), '\\', escaped), i+1
			}
		}
	}
	return append(to, value[start:]...)
}
