package value

import (
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Digest lists arguments for CONCAT_WS that spell the value of one side. The
// same spelling implies the same value, wherever the column stands in a row.
func (c *Column) Digest(def schema.Column) string {
	name, read := conn.Quote(def.Name), c.Select(def)
	switch is := familyOf(def); {
	case c.families == float:
		// A point holds the number's bits, and costs far less than printing them.
		read = "CAST(POINT(" + name + ",0) AS BINARY)"
	case c.families == document:
		read = "CAST(" + name + " AS BINARY)"
	case c.as == numbers && is == float:
		read += "*1e0"
	case c.as == numbers:
		if def.Zerofill() {
			read += "+0"
		}
		if def.Scale > 0 && !c.uniformDecimal() {
			read = "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM " + read + "))"
		}
	case c.as == moment || c.as == clock:
		if c.any(func(other schema.Column) bool { return timePadding(other) != timePadding(def) }) {
			read = "CONCAT(" + name + ",'" + timePadding(def) + "')"
		}
	default:
		return "IFNULL(LENGTH(" + read + "),-1),CAST(" + read + " AS BINARY)"
	}
	if !c.any(func(def schema.Column) bool { return def.Nullable }) {
		return read
	}
	if c.only(integer|decimal) || c.as == moment || c.as == clock {
		return "IFNULL(" + read + ",'')"
	}
	return "ISNULL(" + name + ")," + read
}

// timePadding extends a date or time, as this column prints it, to six decimals.
func timePadding(def schema.Column) string {
	switch {
	case def.DataType == "date":
		return " 00:00:00.000000"
	case def.Scale == 0:
		return ".000000"
	}
	return strings.Repeat("0", 6-def.Scale)
}
