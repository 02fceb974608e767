package job

import (
	"regexp"

	"github.com/rowtally/rowtally/engine/schema"
)

// Pattern matches tables by both parts of their name. Its zero value matches all.
type Pattern struct{ Database, Table Part }

// Matches reports whether the table is one of the pattern's.
func (p Pattern) Matches(name schema.Name) bool {
	return p.Database.Matches(name.Database) && p.Table.Matches(name.Table)
}

func (p Pattern) String() string { return p.Database.String() + "." + p.Table.String() }

// Part matches a whole database or table name. Its zero value matches all.
type Part struct {
	text       string
	expression *regexp.Regexp // nil for a plain name
}

// Exactly matches one name.
func Exactly(name string) Part { return Part{text: name} }

// Regexp matches the names that the expression matches in full, and the name that it spells.
func Regexp(expression string) (Part, error) {
	if regexp.QuoteMeta(expression) == expression {
		return Exactly(expression), nil
	}
	if _, err := regexp.Compile(expression); err != nil {
		return Part{}, err
	}
	whole, err := regexp.Compile(`^(?s:` + expression + `)$`)
	return Part{text: expression, expression: whole}, err
}

// Matches reports whether the name is one of the part's.
func (p Part) Matches(name string) bool {
	return p.text == "" || p.text == name || (p.expression != nil && p.expression.MatchString(name))
}

func (p Part) groupCount() int {
	if p.expression == nil {
		return 0
	}
	return p.expression.NumSubexp()
}

// groups is what each group of the expression takes from the name.
func (p Part) groups(name string) []string {
	groups := make([]string, 1+p.groupCount())
	if p.groupCount() > 0 {
		copy(groups, p.expression.FindStringSubmatch(name))
	}
	return groups[1:]
}

// Name is the one name that the part matches, or empty if it may match several.
func (p Part) Name() string {
	if p.expression != nil {
		return ""
	}
	return p.text
}

func (p Part) String() string {
	if p.text == "" {
		return "*"
	}
	return p.text
}
