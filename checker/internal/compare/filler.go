package compare

import (
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// filler is what a target column holds in a row that was written without it,
// as an expression for the source. It is empty if that cannot be told exactly.
func filler(target schema.Column) string {
	switch {
	case target.Generated() || target.AutoIncrement() || target.AutoUpdate() || strings.Contains(target.Extra, "default_generated"):
	case target.Default == nil:
		if target.Nullable {
			return "NULL"
		}
	case target.DataType == "decimal", strings.HasSuffix(target.DataType, "int") && !strings.HasSuffix(target.DataType, "point"):
		if !target.Zerofill() {
			return *target.Default
		}
	case target.DataType == "char", target.DataType == "varchar":
		// A default with a character that information_schema cannot show reads as '?'.
		if !strings.Contains(*target.Default, "?") {
			return "CONVERT(" + conn.Text(*target.Default) + " USING " + target.Charset + ")"
		}
	}
	return ""
}

// standIn gives a merged table that lacks a column the target's default in its place.
func (p *part) standIn(target schema.Column) schema.Column {
	def := target
	def.Name = fmt.Sprintf("rowtally_default_%d", len(p.fillers))
	p.fillers = append(p.fillers, filler(target)+" "+def.Name)
	return def
}
