package value

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Marks start a string that is no text. Neither byte occurs in UTF-8.
const (
	emptyMark         = "\xff" // ENUM's error member, or a SET that holds its member ''
	unconvertibleMark = "\xfe" // text with a character that Unicode lacks
)

// Select is the expression that reads the column of one side.
func (c *Column) Select(def schema.Column) string {
	name := conn.Quote(def.Name)
	switch {
	case c.numbered:
		return "CONCAT(CAST(" + name + " AS UNSIGNED),':',CAST(" + c.selectValue(def) + " AS BINARY))"
	case c.marked:
		return c.mark(def, "CAST("+c.selectValue(def)+" AS BINARY)")
	}
	return c.selectValue(def)
}

func (c *Column) selectValue(def schema.Column) string {
	name, is := conn.Quote(def.Name), familyOf(def)
	if def.DataType == "bit" && c.as != octets {
		name = "CAST(" + name + " AS UNSIGNED)"
	}
	switch {
	case is == c.as && (is == moment || is == clock) && c.settings.TimesAsText:
		return "CONCAT(" + name + ")"
	case is&c.as != 0 && is != text, is == document:
		return name
	case is == float && def.DataType == "float":
		return "CONCAT(" + name + "*1e0)" // a FLOAT alone prints six digits
	case is != text && is != label:
		return "CONCAT(" + name + ")"
	case c.as == octets:
		return name
	}
	if charsetOf(def) != c.charset {
		return toUnicode(name, def.Charset)
	}
	return name
}

// toUnicode converts text. MySQL puts '?' for a character that has no mapping,
// which would equal a real '?', so such text is marked and keeps its own bytes.
func toUnicode(name, charset string) string {
	converted := "CONVERT(" + name + " USING utf8mb4)"
	if slices.Contains([]string{"latin1", "ucs2", "utf16", "utf16le", "utf32"}, charset) {
		return converted
	}
	return fmt.Sprintf("IF(CHAR_LENGTH(REPLACE(%[1]s,'?',''))<CHAR_LENGTH(REPLACE(%[2]s,'?','')),CONCAT(X'%[3]X',_binary'%[4]s:',CAST(%[2]s AS BINARY)),CAST(%[1]s AS BINARY))",
		converted, name, unconvertibleMark, charset)
}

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

// Collated reports whether the target takes some different values of the column for one key.
func (c *Column) Collated() bool { return familyOf(c.Target) == text }

// Weight is an expression over some text that is the same for two texts exactly
// when the target's collation calls them equal.
func (c *Column) Weight(expression string) string {
	charset, collation := c.Target.Charset, c.Target.Collation
	collate := func(e string) string { return "CONVERT(" + e + " USING " + charset + ") COLLATE " + collation }
	if strings.Contains(collation, "_0900_") { // NO PAD
		return "WEIGHT_STRING(" + collate(expression) + ")"
	}
	weight := "WEIGHT_STRING(RTRIM(" + collate(expression) + "))"
	if strings.HasPrefix(charset, "utf") || charset == "ucs2" {
		// Other characters, such as the no-break space, may weigh as much as a space.
		return "TRIM(TRAILING WEIGHT_STRING(" + collate("' '") + ") FROM " + weight + ")"
	}
	return weight
}

// WeightOf is [Column.Weight] for the column of one side. Text that the target
// cannot hold, or that is too long to weigh, equals only itself.
func (c *Column) WeightOf(def schema.Column) string {
	name := conn.Quote(def.Name)
	weight := c.Weight(name)
	if def.Charset != c.Target.Charset && c.Target.Charset != unicode {
		weight = fmt.Sprintf("IF(CAST(CONVERT(CONVERT(%[1]s USING %[2]s) USING utf8mb4) AS BINARY)=CAST(CONVERT(%[1]s USING utf8mb4) AS BINARY),%[3]s,NULL)",
			name, c.Target.Charset, weight)
	}
	return fmt.Sprintf("IFNULL(%s,CONCAT(X'%X',CAST(%s AS BINARY)))", weight, unconvertibleMark, name)
}

// Bound is a literal to compare the column with, if it [Column.Orders].
func (c *Column) Bound(cell row.Cell) string {
	if c.as == text {
		return fmt.Sprintf("_%s X'%X' COLLATE %s", c.Target.Charset, cell.Data, c.Target.Collation)
	}
	return c.Literal(cell)
}
