package schema

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
)

// Column is the definition of a column.
type Column struct {
	Name      string  `json:"name"`
	DataType  string  `json:"dataType"` // such as "int"
	Type      string  `json:"type"`     // such as "int(10) unsigned"
	Nullable  bool    `json:"nullable,omitempty"`
	Charset   string  `json:"charset,omitempty"` // empty for binary; utf8mb3 is spelled utf8
	Collation string  `json:"collation,omitempty"`
	Length    int64   `json:"length,omitempty"` // characters of a string, bytes of a binary string
	Octets    int64   `json:"octets,omitempty"`
	Precision int     `json:"precision,omitempty"` // digits of a number, bits of a BIT
	Scale     int     `json:"scale,omitempty"`     // digits after the point, in numbers and times
	Default   *string `json:"default,omitempty"`
	Extra     string  `json:"extra,omitempty"` // information_schema's, in lower case
	// Expression computes a generated column.
	Expression string `json:"expression,omitempty"`
}

// Generated reports whether the server computes the column, which then cannot be written.
func (c Column) Generated() bool { return c.Virtual() || strings.Contains(c.Extra, "stored generated") }

// Virtual reports whether the column is computed at each read.
func (c Column) Virtual() bool { return strings.Contains(c.Extra, "virtual generated") }

// AutoIncrement reports whether the column takes the table's counter.
func (c Column) AutoIncrement() bool { return strings.Contains(c.Extra, "auto_increment") }

// AutoUpdate reports whether the column has ON UPDATE CURRENT_TIMESTAMP.
func (c Column) AutoUpdate() bool { return strings.Contains(c.Extra, "on update") }

// Invisible reports whether SELECT * leaves the column out.
func (c Column) Invisible() bool { return strings.Contains(c.Extra, "invisible") }

// Unsigned reports whether a number has no sign.
func (c Column) Unsigned() bool { return strings.HasSuffix(c.Type, " unsigned") || c.Zerofill() }

// Zerofill reports whether the server prints a number with leading zeros.
func (c Column) Zerofill() bool { return strings.HasSuffix(c.Type, " zerofill") }

// Labels lists the members of an ENUM or SET. The server shows a character
// outside the Basic Multilingual Plane as '?'.
func (c Column) Labels() []string {
	var labels []string
	for _, token := range sqltext.Scan(c.Type, sqltext.Dialect{}) {
		if token.Kind == sqltext.String {
			labels = append(labels, token.Value)
		}
	}
	return labels
}

// Spatial reports whether the column holds a geometry.
func (c Column) Spatial() bool {
	return slices.ContainsFunc([]string{"geom", "point", "linestring", "polygon"}, func(part string) bool { return strings.Contains(c.DataType, part) })
}

// Masks reports whether this label or default, as the server shows it, may not be the real one.
func (c Column) Masks(shown string) bool {
	const floatDigits = 6
	if c.Type == "float" || c.Type == "float unsigned" {
		return len(strings.Trim(strings.ReplaceAll(shown, ".", ""), "-0")) >= floatDigits-1
	}
	wide := slices.Contains([]string{"utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary", ""}, c.Charset)
	return wide && (strings.Contains(shown, "?") || (strings.HasSuffix(c.DataType, "binary") && !sqltext.ASCII(shown)))
}
