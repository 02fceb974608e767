// Package fit tells from two column definitions which source values the target column cannot hold.
package fit

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Misfit is the SQL condition, on the source table, of the rows whose value does
// not fit. It is empty if every value of the source's type does. When the types
// are of different kinds, known is false, and the condition covers only NULL.
func Misfit(from, to schema.Column) (condition string, known bool) {
	value := conn.Quote(from.Name)
	conditions, known := byType(value, from, to)
	if from.Nullable && !to.Nullable {
		conditions = append(conditions, value+" IS NULL")
	}
	return strings.Join(conditions, " OR "), known
}

type kind int

const (
	other kind = iota
	exact
	approximate
	text
	octets
	moment
)

var integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}

func kindOf(c schema.Column) kind {
	switch t := c.DataType; {
	case integerBits[t] > 0, t == "decimal", t == "bit":
		return exact
	case t == "float", t == "double":
		return approximate
	case t == "date", t == "datetime", t == "timestamp":
		return moment
	case strings.HasSuffix(t, "binary"), strings.HasSuffix(t, "blob"):
		return octets
	case c.Charset != "":
		return text
	}
	return other
}

func byType(value string, from, to schema.Column) (conditions []string, known bool) {
	switch source, target := kindOf(from), kindOf(to); {
	case from.Type == to.Type && from.Charset == to.Charset:
		return nil, true
	case source == exact && target == exact:
		return numbers(value, from, to), true
	case to.DataType == "enum" || to.DataType == "set":
		return members(value, from, to), from.DataType == to.DataType || (source == text && to.DataType == "enum")
	case source == text && target == text:
		return texts(value, from, to), true
	case (source == text || source == octets) && target == octets:
		return when(from.Octets > to.Octets, "LENGTH(%s) > %d", value, to.Octets), true
	case source == moment && target == moment, from.DataType == "time" && to.DataType == "time":
		return times(value, from, to), true
	}
	widens := to.Type == "double" && from.DataType == "float"
	return nil, widens || (from.DataType == to.DataType && kindOf(from) == other)
}

func when(narrower bool, format string, args ...any) []string {
	if !narrower {
		return nil
	}
	return []string{fmt.Sprintf(format, args...)}
}

func numbers(value string, from, to schema.Column) []string {
	fromLow, fromHigh := bounds(from)
	low, high := bounds(to)
	return slices.Concat(
		when(fromLow.Cmp(low) < 0, "%s < %s", value, low.FloatString(to.Scale)),
		when(fromHigh.Cmp(high) > 0, "%s > %s", value, high.FloatString(to.Scale)),
		when(from.Scale > to.Scale, "%s <> ROUND(%[1]s, %d)", value, to.Scale),
	)
}

// bounds is the least and the greatest value of an exact number.
func bounds(c schema.Column) (low, high *big.Rat) {
	power := func(base, exponent int) *big.Int {
		return new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil)
	}
	below := func(n *big.Int) *big.Int { return n.Sub(n, big.NewInt(1)) }
	bits := int(integerBits[c.DataType])
	low, high = new(big.Rat), new(big.Rat)
	switch {
	case c.DataType == "decimal":
		high.SetFrac(below(power(10, c.Precision)), power(10, c.Scale))
		if !c.Unsigned() {
			low.Neg(high)
		}
	case c.DataType == "bit":
		high.SetInt(below(power(2, c.Precision)))
	case c.Unsigned():
		high.SetInt(below(power(2, bits)))
	default:
		low.Neg(low.SetInt(power(2, bits-1)))
		high.SetInt(below(power(2, bits-1)))
	}
	return low, high
}

func texts(value string, from, to schema.Column) []string {
	converted := fmt.Sprintf("CONVERT(%s USING %s)", value, to.Charset)
	holdsAll := from.Charset == to.Charset || from.Charset == "ascii" || to.Charset == "utf8mb4" || (to.Charset == "utf8" && from.Charset == "latin1")
	lost := when(!holdsAll, "HEX(CONVERT(%s USING %s)) <> HEX(%s)", converted, from.Charset, value)
	if !strings.HasSuffix(to.DataType, "text") {
		padded := to.DataType == "char" && from.DataType != "char"
		return slices.Concat(lost,
			when(from.Length > to.Length, "CHAR_LENGTH(%s) > %d", value, to.Length),
			when(padded, "CHAR_LENGTH(%s) > CHAR_LENGTH(RTRIM(%[1]s))", value))
	}
	// A TEXT is limited in bytes, and a conversion can make a character up to four.
	longest := from.Octets
	if from.Charset != to.Charset && (from.Charset != "utf8" || to.Charset != "utf8mb4") {
		longest = from.Length * 4
	}
	return append(lost, when(longest > to.Octets, "LENGTH(%s) > %d", converted, to.Octets)...)
}

func members(value string, from, to schema.Column) []string {
	value = "CAST(CONVERT(" + value + " USING utf8mb4) AS BINARY)"
	kept := to.Labels()
	if from.DataType != to.DataType {
		literals := make([]string, len(kept))
		for i, label := range kept {
			literals[i] = conn.Text(label)
		}
		return when(kindOf(from) == text && to.DataType == "enum", "%s NOT IN (%s)", value, strings.Join(literals, ","))
	}
	format := "%[2]s = %[1]s"
	if to.DataType == "set" {
		format = "FIND_IN_SET(CAST(%s AS BINARY), %s)"
	}
	var conditions []string
	for _, label := range from.Labels() {
		conditions = append(conditions, when(!slices.Contains(kept, label), format, conn.Text(label), value)...)
	}
	return conditions
}

func times(value string, from, to schema.Column) []string {
	const microseconds = "1000000"
	return slices.Concat(
		when(from.Scale > to.Scale, "MICROSECOND(%s) MOD %s <> 0", value, microseconds[:len(microseconds)-to.Scale]),
		when(to.DataType == "date" && from.DataType != "date", "TIME_TO_SEC(TIME(%s)) <> 0", value),
		when(to.DataType == "timestamp" && from.DataType != "timestamp",
			"(%s+0 <> 0 AND %[1]s NOT BETWEEN '1970-01-01 00:00:01' AND '2038-01-19 03:14:07.999999')", value),
	)
}
