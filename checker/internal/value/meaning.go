package value

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// Plain reports whether values that mean the same are already the same cell.
func (c *Column) Plain() bool { return c.meaning == nil }

// AppendMeaning adds a cell that is the same for all values that mean the same.
func (c *Column) AppendMeaning(dst row.Row, cell row.Cell) row.Row {
	if c.meaning == nil || cell.Kind == row.Null || (c.families == document && plainDocument(cell.Data)) {
		return dst.Append(cell.Kind, cell.Data)
	}
	return dst.Append(row.Bytes, c.meaning(make([]byte, 0, len(cell.Data)+8), cell.Text()))
}

// AppendKey is [Column.AppendMeaning] for an upsert key, where the two zeros are one number.
func (c *Column) AppendKey(dst row.Row, cell row.Cell) row.Row {
	if c.families == float && cell.Kind == row.Float && cell.Float() == 0 {
		return dst.AppendFloat(0)
	}
	return c.AppendMeaning(dst, cell)
}

// Same reports whether two values mean the same.
func (c *Column) Same(a, b row.Cell) bool {
	return bytes.Equal(c.AppendMeaning(nil, a), c.AppendMeaning(nil, b))
}

const sixDecimals = "2006-01-02 15:04:05.000000"

// AppendShifted adds a TIMESTAMP as the clock shows it in the job's zone.
func (c *Column) AppendShifted(dst row.Row, cell row.Cell) row.Row {
	instant, err := time.Parse(time.DateTime, cell.Text())
	if err != nil { // NULL and the zero date are no instants
		return dst.Append(cell.Kind, cell.Data)
	}
	return dst.Append(row.Bytes, instant.In(c.settings.Zone).AppendFormat(nil, sixDecimals))
}

// appendTime leaves off a zero fraction, and the time of midnight.
func appendTime(dst []byte, spelled string) []byte {
	if strings.Contains(spelled, ".") {
		spelled = strings.TrimSuffix(strings.TrimRight(spelled, "0"), ".")
	}
	return append(dst, strings.TrimSuffix(spelled, " 00:00:00")...)
}

// longestPlain is the most zeros that a number is written out with; a DECIMAL needs no more.
const longestPlain = 65

// appendNumber gives a decimal number one spelling, without rounding it. A whole
// number of ordinary size is plain digits.
func appendNumber(dst []byte, spelled string) []byte {
	mantissa, power, scientific := strings.Cut(strings.ToLower(spelled), "e")
	exponent := 0
	if scientific {
		parsed, err := strconv.ParseInt(power, 10, 32)
		if err != nil {
			return append(dst, spelled...)
		}
		exponent = int(parsed)
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return append(dst, '0')
	}
	exponent += len(padded) - len(digits) - len(fraction)
	if negative {
		dst = append(dst, '-')
	}
	dst = append(dst, digits...)
	if exponent >= 0 && exponent <= longestPlain {
		return append(dst, strings.Repeat("0", exponent)...)
	}
	return strconv.AppendInt(append(dst, 'e'), int64(exponent), 10)
}
