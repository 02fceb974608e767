package value

import (
	"fmt"
	"slices"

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

// Bound is a literal to compare the column with, if it [Column.Orders].
func (c *Column) Bound(cell row.Cell) string {
	if c.as == text {
		return fmt.Sprintf("_%s X'%X' COLLATE %s", c.Target.Charset, cell.Data, c.Target.Collation)
	}
	return c.Literal(cell)
}
