package values

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Field is the way of one source column into its target column.
type Field struct {
	At       int // the source column's place in a [Row]
	From, To schema.Column
	Name     string // the target column, quoted

	from, to kind
	counter  bool
	convert  converter // nil when a value needs no look
	// charset is that of a fitted value, if the server must convert it to the column's.
	charset string
	limit   float64 // of a FLOAT(M,D) or DOUBLE(M,D) on both sides
}

// NewField ties a source column to a target column. A TIMESTAMP and a DATETIME meet in this zone.
func NewField(at int, from, to schema.Column, zone *time.Location) *Field {
	f := &Field{At: at, From: from, To: to, Name: conn.Quote(to.Name), from: kindOf(from), to: kindOf(to), counter: to.AutoIncrement()}
	f.convert = f.converter(zone)
	if f.to == kindFloat && from.Type == to.Type && strings.Contains(to.Type, "(") {
		f.limit = math.Pow10(to.Precision-to.Scale) - 1/math.Pow10(to.Scale)
	}
	charset := cmp.Or(supersets[from.Charset], from.Charset)
	if f.from != kindText {
		charset = "utf8mb4" // labels, JSON, and the digits of numbers and dates
	}
	same := f.from == kindText && from.Charset == to.Charset
	if f.to == kindText && f.from != kindBytes && !same && charset != to.Charset {
		f.charset = charset
	}
	return f
}

// supersets replaces the character sets whose very name makes 8.x warn.
var supersets = map[string]string{"utf8": "utf8mb4", "ucs2": "utf16"}

// Converts reports whether the target column is of another type or character set.
func (f *Field) Converts() bool { return f.From.Type != f.To.Type || f.From.Charset != f.To.Charset }

var errNull = errors.New("it is NULL, and the target column is NOT NULL")

// Fit is the row's value in the target column's terms. It fails where the
// server would change the value without a warning.
func (f *Field) Fit(row Row) ([]byte, error) {
	value := row[f.At]
	switch {
	case value == nil && !f.To.Nullable:
		return nil, errNull
	case value == nil || f.convert == nil:
		return value, nil
	}
	return f.convert(value)
}

// Warns reports whether the server stores this fitted value as it is, but with
// a warning: ENUM member 0, and a FLOAT(M,D) that was rounded up past its own limit.
func (f *Field) Warns(value []byte) bool {
	if f.limit == 0 {
		return f.to == kindEnum && string(value) == "0"
	}
	x, _ := strconv.ParseFloat(string(value), 64)
	return math.Abs(x) > f.limit
}

// MayWarn reports whether [Field.Warns] accounts for every warning about the column.
func (f *Field) MayWarn() bool { return f.to == kindEnum || f.limit != 0 }

// AppendSQL writes a fitted value as an expression to assign.
func (f *Field) AppendSQL(to, value []byte) []byte {
	switch {
	case value == nil:
		return append(to, "NULL"...)
	case f.to.number():
		return append(to, value...)
	case f.to == kindDate || f.to == kindTime:
		return appendQuoted(to, value)
	case f.to == kindJSON && !plainJSON(value):
		to, _, _ = appendJSON(append(to, "CAST("...), value)
		return append(to, " AS JSON)"...)
	case f.to == kindJSON:
		return appendQuoted(append(to, "_utf8mb4"...), value)
	case f.charset != "":
		return append(append(append(AppendBinary(append(to, "CONVERT("...), value), " USING "...), f.charset...), ')')
	}
	return AppendBinary(to, value)
}

// AppendKey writes a fitted value as an expression that compares as the target column does.
func (f *Field) AppendKey(to, value []byte) []byte {
	switch {
	case value == nil:
	case f.to == kindText:
		to = append(f.AppendSQL(append(to, "CONVERT("...), value), " USING "...)
		return append(append(append(to, f.To.Charset...), ") COLLATE "...), f.To.Collation...)
	case f.to == kindJSON:
		return append(f.AppendSQL(append(to, "CAST("...), value), " AS JSON)"...)
	}
	return f.AppendSQL(to, value)
}

// Operand is the target column as the other side of a comparison with [Field.AppendKey].
func (f *Field) Operand() string {
	if f.to == kindSet || (f.to == kindBit && f.To.Precision == 64) || (f.to == kindFloat && f.To.Type != f.To.DataType) {
		return Select(f.To) // these compare through a double, or within a tolerance
	}
	return f.Name
}

// Integer reports whether the target column is of an integer type.
func (f *Field) Integer() bool { return f.to == kindInteger }

// Collates reports whether different values can be equal as keys.
func (f *Field) Collates() bool { return f.to == kindText }

// Narrows reports whether comparing the column is a cheap and sure way to rule rows out.
func (f *Field) Narrows() bool {
	return f.to != kindJSON && f.to != kindTime && f.To.Length < 1<<16 && (f.to != kindBytes || f.To.Length > 0)
}

// Compare orders fitted values about as an index does, so that writes sweep it once.
func (f *Field) Compare(a, b []byte) int {
	if f.to == kindInteger && len(a) != len(b) {
		return len(a) - len(b)
	}
	return bytes.Compare(a, b)
}

// ReadBack is the expression that reads the target column in the terms of [Field.Fit].
func (f *Field) ReadBack() string {
	if f.charset != "" {
		return "CONVERT(" + f.Name + " USING " + f.charset + ")"
	}
	return Select(f.To)
}

// AppendCanonical writes the same bytes for every spelling of a fitted value.
func (f *Field) AppendCanonical(to, value []byte) []byte {
	switch {
	case value == nil:
	case f.to == kindJSON:
		value, _ = escapeJSON(value)
		value = canonicalJSON(value)
	case f.to == kindDecimal || f.to == kindDate || f.to == kindTime:
		value = trimFraction(value)
	}
	return AppendValue(to, value)
}

// AppendCanonicalKey is [Field.AppendCanonical] under the server's equality, apart from collations.
func (f *Field) AppendCanonicalKey(to, value []byte) []byte {
	if f.to == kindFloat && string(value) == "-0e+00" {
		value = value[1:]
	}
	return f.AppendCanonical(to, value)
}

func trimFraction(value []byte) []byte {
	if bytes.IndexByte(value, '.') < 0 {
		return value
	}
	return bytes.TrimSuffix(bytes.TrimRight(value, "0"), []byte("."))
}

// AppendBinary writes bytes as a binary string literal.
func AppendBinary(to, value []byte) []byte { return appendQuoted(append(to, "_binary"...), value) }

func appendQuoted(to, value []byte) []byte {
	to = append(to, '\'')
	start := 0
	for i, c := range value {
		if c == '\'' || c == '\\' {
			to, start = append(append(to, value[start:i]...), '\\'), i
		}
	}
	return append(append(to, value[start:]...), '\'')
}

// Show is a value for an error message.
func Show(value []byte) string {
	const most = 40
	more := ""
	if len(value) > most {
		value, more = value[:most], "..."
	}
	_, number := parseDecimal(value)
	switch {
	case value == nil:
		return "NULL"
	case number:
		return string(value) + more
	case utf8.Valid(value):
		return strconv.Quote(string(value)) + more
	}
	return "0x" + hex.EncodeToString(value) + more
}
