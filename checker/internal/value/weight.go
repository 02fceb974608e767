package value

import (
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Collated reports whether the target takes some different values of the column for one key.
func (c *Column) Collated() bool { return familyOf(c.Target) == text }

// Weight is an expression over some text that is the same for two texts exactly
// when the target's collation calls them equal. It is NULL for text that the server cannot weigh.
func (c *Column) Weight(expression string) string {
	charset, collation := c.Target.Charset, c.Target.Collation
	collate := func(e string) string { return "CONVERT(" + e + " USING " + charset + ") COLLATE " + collation }
	if strings.Contains(collation, "_0900_") { // NO PAD
		return "WEIGHT_STRING(" + collate(expression) + ")"
	}
	weight := "WEIGHT_STRING(RTRIM(" + collate(expression) + "))"
	switch {
	case collation == "tis620_thai_ci": // 5.7 weighs no further than a NUL
		return "IF(LOCATE(X'00',CAST(" + collate(expression) + " AS BINARY)),NULL," + weight + ")"
	case strings.HasPrefix(charset, "utf"), charset == "ucs2", collation == "cp1250_general_ci", strings.Contains(collation, "_unicode_"):
		// Other characters, such as the no-break space, may weigh as much as a space.
		return "TRIM(TRAILING WEIGHT_STRING(" + collate("' '") + ") FROM " + weight + ")"
	}
	return weight
}

// WeightOf is [Column.Weight] for the column of one side. Text that the target
// cannot hold, or that cannot be weighed, equals only itself.
func (c *Column) WeightOf(def schema.Column) string {
	name := conn.Quote(def.Name)
	weight := c.Weight(name)
	if def.Charset != c.Target.Charset && c.Target.Charset != unicode {
		weight = fmt.Sprintf("IF(CAST(CONVERT(CONVERT(%[1]s USING %[2]s) USING utf8mb4) AS BINARY)=CAST(CONVERT(%[1]s USING utf8mb4) AS BINARY),%[3]s,NULL)",
			name, c.Target.Charset, weight)
	}
	return fmt.Sprintf("IFNULL(%s,CONCAT(X'%X',CAST(%s AS BINARY)))", weight, unconvertibleMark, name)
}
