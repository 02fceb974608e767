package job

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// Sink is the target of the source tables that match.
type Sink struct {
	Match Pattern
	// Target has no database if the table goes to the job's target database.
	Target schema.Name
	// Symbol, if any, is replaced in the target's name by the source table's.
	Symbol string
	// Groups says that $1 to $9 in the target's name stand for the groups of Match.
	Groups bool
}

var groupReference = regexp.MustCompile(`\$[1-9]`)

// CheckGroups fails if the target refers to a group that Match does not have.
func (s Sink) CheckGroups() error {
	groups := s.Match.Database.groupCount() + s.Match.Table.groupCount()
	for _, reference := range groupReference.FindAllString(s.Target.String(), -1) {
		if s.Groups && int(reference[1]-'0') > groups {
			return fmt.Errorf("%s has no group %s; put backticks around a name that holds a dollar sign", s.Match, reference)
		}
	}
	return nil
}

// target is where a source table that matches goes.
func (s Sink) target(source schema.Name) schema.Name {
	groups := append(s.Match.Database.groups(source.Database), s.Match.Table.groups(source.Table)...)
	var pairs []string
	if s.Symbol != "" {
		pairs = append(pairs, s.Symbol, source.Table)
	}
	for i := 0; s.Groups && i < min(9, len(groups)); i++ {
		pairs = append(pairs, fmt.Sprint("$", i+1), groups[i])
	}
	fill := strings.NewReplacer(pairs...).Replace
	return schema.Name{Database: fill(s.Target.Database), Table: fill(s.Target.Table)}
}
