package workload

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

var integerBits = map[string]int{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}

var shapeNames = []string{"geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection"}

var shapes = map[string]string{
	"geometry": "POINT(%d 0.1)", "point": "POINT(%d -2.5)", "linestring": "LINESTRING(0 0,%d 1)",
	"polygon": "POLYGON((0 0,%d 0,1 1,0 0))", "multipoint": "MULTIPOINT(%d 1,2 2)", "multilinestring": "MULTILINESTRING((0 0,%d 1))",
	"multipolygon": "MULTIPOLYGON(((0 0,%d 0,1 1,0 0)))", "geometrycollection": "GEOMETRYCOLLECTION(POINT(%d 1))",
	"geomcollection": "GEOMETRYCOLLECTION(POINT(%d 1))",
}

// value draws a literal for the column: often a repeat, often an edge. Whole
// numbers mostly stay below span. The statement's IGNORE fits what does not fit.
func (d dice) value(c schema.Column, span int) string {
	if c.Nullable && d.chance(12) {
		return "NULL"
	}
	if bits, ok := integerBits[c.DataType]; ok {
		return d.integer(bits, c.Unsigned(), span)
	}
	if shape, ok := shapes[c.DataType]; ok {
		return "ST_GeomFromText('" + fmt.Sprintf(shape, 2+d.IntN(50)) + "')"
	}
	switch c.DataType {
	case "decimal":
		return d.decimal(c)
	case "float", "double":
		return d.float(c)
	case "bit":
		return strconv.FormatUint(d.Uint64()>>(64-c.Precision), 10)
	case "enum":
		return strconv.Itoa(d.IntN(len(c.Labels()) + 1)) // 0 is the member of no name
	case "set":
		return strconv.FormatUint(d.Uint64()>>(64-len(c.Labels())), 10)
	case "year", "date", "time", "datetime", "timestamp":
		return d.temporal(c.DataType)
	case "json":
		return d.json(2)
	}
	return d.text(c)
}

func (d dice) integer(bits int, unsigned bool, span int) string {
	most := uint64(math.MaxUint64) >> (64 - bits)
	switch {
	case d.chance(30):
		return strconv.Itoa(d.IntN(6))
	case d.chance(85):
		return strconv.Itoa(d.IntN(span))
	case unsigned:
		return d.one(fmt.Sprint(most), fmt.Sprint(most/2+1), fmt.Sprint(d.Uint64N(most)))
	}
	return d.one(fmt.Sprint(most/2), fmt.Sprint("-", most/2+1), "-1", fmt.Sprint(-d.Int64N(int64(most/2))))
}

func (d dice) decimal(c schema.Column) string {
	digits := make([]byte, c.Precision)
	nines := d.chance(10)
	for i := range digits {
		if digits[i] = '9'; !nines {
			digits[i] = byte('0' + d.IntN(10))
		}
	}
	whole := c.Precision - c.Scale
	return d.one("", "", "-") + "0" + string(digits[:d.IntN(whole+1)]) + "." + string(digits[whole:]) + "0"
}

func (d dice) float(c schema.Column) string {
	if d.chance(25) {
		if c.DataType == "double" && d.chance(50) {
			return d.one("1.7976931348623157e308", "5e-324", "9007199254740993e0")
		}
		return d.one("0", "-0e0", "0.1", "16777217", "3.4028234e38", "1e-45")
	}
	return strconv.FormatFloat(d.NormFloat64()*math.Pow10(d.IntN(12)-4), 'e', -1, 64)
}

func (d dice) temporal(kind string) string {
	clock := fmt.Sprintf("%02d:%02d:%02d.%06d", d.IntN(24), d.IntN(60), d.IntN(60), d.IntN(1e6))
	day := fmt.Sprintf("%d-%02d-%02d", 1971+d.IntN(66), 1+d.IntN(12), 1+d.IntN(28))
	edge := d.chance(30)
	switch {
	case kind == "year":
		return d.one("0", "1901", "2155", day[:4], day[:4])
	case kind == "time" && edge:
		return d.one("'838:59:59'", "'-838:59:59'", "'-00:00:00.5'", "'-00:00:01.000001'", "'00:00:00'")
	case kind == "time":
		return "'" + d.one("", "-", "1") + clock + "'"
	case kind == "timestamp" && edge:
		return d.one("0", "'1970-01-01 00:00:01'", "'2038-01-19 03:14:07'", "'2021-10-31 02:30:00'")
	case edge:
		return d.one("0", "'2020-00-15'", "'2021-02-31'", "'0001-01-01'", "'9999-12-31'")
	case kind == "date":
		return "'" + day + "'"
	}
	return "'" + day + " " + clock + "'"
}

func (d dice) json(depth int) string {
	if depth > 0 && d.chance(50) {
		a, b := d.json(depth-1), d.json(depth-1)
		return d.one("JSON_ARRAY("+a+", "+b+")", "JSON_OBJECT('zz', "+a+", 'é', "+b+")")
	}
	return "CAST(" + d.one(`'null'`, `'true'`, `'{}'`, `'[]'`, `'1.0'`, `'"<a> \\"é\\" 😀\\n"'`, `'18446744073709551615'`,
		`'-9223372036854775808'`, "1.50", "DATE'2020-01-02'", strconv.Itoa(d.IntN(1e6)),
		strconv.FormatFloat(d.NormFloat64(), 'e', -1, 64)) + " AS JSON)"
}

// words hold twins under a collation, the bytes that need escaping, and several scripts.
var words = []string{"", " ", "a", "A", "a ", "b", "ä", "é", "e", "ß", "ss", "ж", "中", "表", "ｱ", "😀", "''", `\\`, `\t`, `\n`, `\0`, `\\N`, "NULL", "%", "0"}

func (d dice) text(c schema.Column) string {
	switch {
	case d.chance(20) || (c.Charset == "" && d.chance(50)):
		bytes := fmt.Sprintf("X'%08X'", d.Uint32()&^(0xFF*d.Uint32N(2)))
		if c.Charset == "" {
			return bytes
		}
		// The conversions turn bytes that are no text into '?'. UTF-16 does so to half a surrogate pair, which 5.7 stores and 8.x refuses.
		return fmt.Sprintf("IFNULL(CONVERT(CONVERT(CONVERT(%s USING %s) USING utf16) USING %[2]s), 'x')", bytes, c.Charset)
	case c.Length > 200 && d.chance(10):
		return fmt.Sprintf("REPEAT('%s', %d)", d.one(words...), d.Int64N(min(c.Length, 70_000)))
	}
	var text strings.Builder
	for range 1 + d.IntN(2)*d.IntN(3) {
		text.WriteString(d.one(words...))
	}
	return "'" + text.String() + "'"
}
