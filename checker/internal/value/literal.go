package value

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Literal is one line of SQL that gives the target's column exactly this value.
func (c *Column) Literal(cell row.Cell) string {
	switch {
	case cell.Kind == row.Null:
		return "NULL"
	case c.as == numbers:
		return cell.Text()
	case c.as == moment || c.as == clock:
		return "'" + c.showTime(cell.Text()) + "'"
	case c.Lenient(cell):
		return "0"
	case hasMembers(c.Target):
		return c.memberLiteral(string(cell.Data))
	case c.as != octets && familyOf(c.Target) == document:
		return documentLiteral([]byte(escaped(cell.Text())))
	}
	return c.stringLiteral(string(cell.Data))
}

func (c *Column) stringLiteral(spelled string) string {
	if c.as == octets {
		return fmt.Sprintf("X'%X'", spelled)
	}
	if original, ok := strings.CutPrefix(spelled, unconvertibleMark); ok && c.charset == unicode {
		charset, data, _ := strings.Cut(original, ":")
		if c.any(func(def schema.Column) bool { return def.Charset == charset }) {
			return quote(data, charset)
		}
	}
	return quote(spelled, c.charset)
}

// Lenient reports whether strict mode refuses to store a value that the column can
// hold: ENUM's error member, or the limit of a FLOAT(M,D), which rounds to beyond itself.
func (c *Column) Lenient(cell row.Cell) bool {
	if target := c.Target; cell.Kind == row.Float && familyOf(target) == float && strings.Contains(target.Type, ",") {
		limit := math.Pow10(target.Precision-target.Scale) - math.Pow10(-target.Scale)
		return math.Abs(cell.Float()) > limit && !c.any(func(def schema.Column) bool { return def.Type != target.Type })
	}
	return cell.Kind != row.Null && c.Target.DataType == "enum" && c.errorMember(string(cell.Data))
}

// quote keeps readable text readable, and spells the rest in hexadecimal. The
// result means the same under every SQL mode, on a utf8mb4 connection.
func quote(data, charset string) string {
	readable := utf8.ValidString(data) && !strings.ContainsFunc(data, func(r rune) bool {
		return r == '\\' || !strconv.IsPrint(r) || (r >= utf8.RuneSelf && charset != unicode)
	})
	if readable && slices.Contains([]string{unicode, "latin1", "ascii"}, charset) {
		return "'" + strings.ReplaceAll(data, "'", "''") + "'"
	}
	return fmt.Sprintf("_%s X'%X'", charset, data)
}

// FromVariable is SQL that stores a string, whose bytes a variable holds, in the target's column.
// It is false for a value that only a literal keeps exact.
func (c *Column) FromVariable(cell row.Cell, variable string) (string, bool) {
	switch {
	case hasMembers(c.Target):
		return "", false
	case c.as == octets:
		return variable, true
	case familyOf(c.Target) == document && (!parsesExactly(cell.Data) || strings.ContainsAny(cell.Text(), unescaped)):
		return "", false
	}
	return "CONVERT(" + variable + " USING " + c.charset + ")", c.as == text || c.as == document
}

// longestSpelled is the longest string that a condition spells out.
const longestSpelled = 256

// Exactly gives an expression and a constant that are equal only where the
// target's column holds this very value, which is not NULL.
func (c *Column) Exactly(cell row.Cell) (expression, constant string) {
	read := c.Select(c.Target)
	switch {
	case cell.Kind == row.Float && cell.Float() == 0:
		return "CAST(" + read + "*1e0 AS BINARY)", "'" + strconv.FormatFloat(cell.Float(), 'f', 0, 64) + "'"
	case c.as == numbers:
		return read, cell.Text()
	case c.as == moment || c.as == clock:
		return "CAST(" + read + " AS BINARY)", "'" + printedTime(cell.Text(), c.Target) + "'"
	case len(cell.Data) > longestSpelled:
		return "SHA2(CAST(" + read + " AS BINARY),256)", fmt.Sprintf("'%x'", sha256.Sum256(cell.Data))
	}
	constant = quote(string(cell.Data), unicode)
	return "CAST(" + read + " AS BINARY)", strings.TrimPrefix(constant, "_"+unicode+" ")
}

// printedTime cuts a time with six decimals to what the column prints.
func printedTime(spelled string, def schema.Column) string {
	return spelled[:len(spelled)-len(timePadding(def))]
}

// Name is the target's column as an identifier.
func (c *Column) Name() string { return conn.Quote(c.Target.Name) }

// Seek is a condition by which an index finds the rows that may hold a value, which is not NULL.
func (c *Column) Seek(cell row.Cell) string {
	if cell.Kind == row.Float && cell.Float() == 0 {
		// After "=", 8.x puts the constant for the column in the other conditions, and so loses its sign.
		return c.Name() + " BETWEEN 0 AND 0"
	}
	return c.Name() + " = " + c.Literal(cell)
}

// Seekable reports whether [Column.Seek] holds for the row with that value.
func (c *Column) Seekable() bool {
	return c.as != document && (c.as != octets || c.Orders()) && (c.as != text || c.only(text|label))
}
