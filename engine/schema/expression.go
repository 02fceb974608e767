package schema

import (
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
)

// Reads reports whether a generated column's expression names another column, or holds text that looks so.
func (c Column) Reads(input Column) bool {
	return strings.Contains(strings.ToLower(c.Expression), strings.ToLower(conn.Quote(input.Name)))
}
