// Package value knows MySQL's column types for the checker: how to read a column
// so that both sides can be compared, when two values mean the same, how to
// show one, and how to write it back.
package value

import (
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/schema"
)

// family is a set of column types that hold the same sort of value.
type family int

const (
	integer family = 1 << iota
	decimal
	float
	moment
	clock
	document
	text
	label // ENUM and SET
	octets

	numbers = integer | decimal | float
)

func familyOf(c schema.Column) family {
	switch c.DataType {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit":
		return integer
	case "decimal":
		return decimal
	case "float", "double":
		return float
	case "date", "datetime", "timestamp":
		return moment
	case "time":
		return clock
	case "json":
		return document
	}
	switch {
	case c.Charset == "" || c.Charset == "binary":
		return octets
	case hasMembers(c):
		return label
	}
	return text
}

// Settings apply to every column of a run.
type Settings struct {
	// Zone is where a TIMESTAMP lands in a DATETIME; nil is UTC.
	Zone *time.Location
	// TimesAsText reads dates and times as strings, for a driver that may be set to parse them.
	TimesAsText bool
}

// Column is a target column with the source columns that fill it.
type Column struct {
	Target schema.Column

	all      []schema.Column
	families family
	settings Settings
	// rosters matches all, if the target is an ENUM or SET. hidesTwins says that its definitions leave a doubt.
	rosters    []*roster
	hidesTwins bool
	comparison
}

// comparison is how a column's values are read and compared.
type comparison struct {
	// as is the family in which the values are compared: numbers, moment, clock, document, text or octets.
	as       family
	charset  string // of the strings as they are read
	marked   bool   // members that print as nothing get a mark
	numbered bool   // members are read with their number, since some may share a label
	meaning  func(dst []byte, spelled string) []byte
}

// NewColumn decides how the target's column is compared with those of the sources.
func NewColumn(target schema.Column, sources []schema.Column, settings Settings) *Column {
	c := &Column{Target: target, all: append(slices.Clone(sources), target), settings: settings}
	for _, def := range c.all {
		if c.families |= familyOf(def); hasMembers(target) {
			c.rosters = append(c.rosters, newRoster(def))
		}
	}
	c.hidesTwins = c.onlyMembers() && c.anyRoster((*roster).mayHideTwins)
	c.decide()
	return c
}

func (c *Column) decide() {
	c.comparison = comparison{}
	switch {
	case c.only(numbers):
		c.as = numbers
		if c.families != integer && c.families != float && !c.uniformDecimal() {
			c.meaning = appendNumber
		}
	case c.only(moment), c.only(clock):
		c.as = c.families
		if c.settings.TimesAsText || c.any(c.Shifts) {
			c.meaning = appendTime
		}
	case c.only(document):
		c.as, c.charset, c.meaning = document, unicode, appendDocument
	case c.only(document|text) && c.families&document != 0:
		c.as, c.charset, c.meaning = document, unicode, appendLooseDocument
	case c.families&octets != 0:
		c.as = octets
	default:
		c.compareAsText()
	}
	c.compareMembers()
}

const unicode = "utf8mb4"

func (c *Column) compareAsText() {
	c.as = text
	c.marked = c.only(label) && c.any(hasEmptyLabel)
	c.charset = charsetOf(c.Target)
	if c.marked || c.any(func(def schema.Column) bool { return charsetOf(def) != c.charset }) {
		c.charset = unicode
	}
	sets := !c.any(func(def schema.Column) bool { return def.DataType != "set" })
	// A definition shows an emoji as '?', so two that read alike may differ.
	if sets && c.any(func(def schema.Column) bool { return def.Type != c.Target.Type || strings.Contains(def.Type, "?") }) {
		c.charset, c.meaning = unicode, appendMembers
	}
}

// charsetOf is the character set in which a column's text arrives. utf8 is a subset of utf8mb4.
func charsetOf(def schema.Column) string {
	if def.Charset == "" || def.Charset == "utf8" {
		return unicode
	}
	return def.Charset
}

func (c *Column) only(families family) bool { return c.families&^families == 0 }

func (c *Column) any(is func(schema.Column) bool) bool { return slices.ContainsFunc(c.all, is) }

func (c *Column) uniformDecimal() bool {
	return c.families == decimal && !c.any(func(def schema.Column) bool { return def.Scale != c.Target.Scale || def.Zerofill() })
}

// Shifts reports whether this source column's values move to another zone on their way into the target.
func (c *Column) Shifts(source schema.Column) bool {
	zone := c.settings.Zone
	return zone != nil && zone.String() != "UTC" && c.as == moment && source.DataType == "timestamp" && c.Target.DataType != "timestamp"
}

// Orders reports whether every side sorts the column's values alike, with
// literals that [Column.Literal] can spell exactly.
func (c *Column) Orders() bool {
	switch c.families {
	case integer:
		return !c.any(func(def schema.Column) bool { return def.DataType == "bit" || def.DataType == "year" })
	case decimal, moment:
		return !c.any(func(def schema.Column) bool { return def.DataType != c.Target.DataType || def.Scale != c.Target.Scale })
	case text:
		// 5.7 cuts a bound to the column's length, and then passes over a letter that sorts as two.
		expands := !strings.HasSuffix(c.Target.Collation, "_bin") && !strings.HasSuffix(c.Target.Collation, "_general_ci") && c.Target.Collation != "latin1_swedish_ci"
		return !c.any(func(def schema.Column) bool {
			return def.Collation != c.Target.Collation || (expands && def.Length != c.Target.Length)
		})
	case octets:
		return !c.any(func(def schema.Column) bool { return def.DataType != "binary" && def.DataType != "varbinary" })
	}
	return false
}

// Floats reports whether some side holds a FLOAT or DOUBLE.
func (c *Column) Floats() bool { return c.families&float != 0 }

// Integer reports whether every side holds whole numbers.
func (c *Column) Integer() bool { return c.families == integer }
