package load

import (
	"strings"

	"github.com/rowtally/rowtally/engine/job/internal/flinksql"
	"github.com/rowtally/rowtally/engine/userfile"
)

// table is a table of a script: declared by CREATE TABLE, or found in a catalog.
type table struct {
	name     string
	place    userfile.Place
	settings settings

	// A declared table has columns.
	columns []column
	byName  map[string]int
	key     []string

	// A catalog's table is the real one of its name, with whatever columns that has.
	catalog  *catalog
	database string
}

type column struct {
	name string
	// derived says that Flink computes the value, so no table holds it.
	derived bool
}

func (s *script) createTable(declared *flinksql.Table) error {
	path, err := s.qualify(declared.Path)
	if err != nil {
		return err
	}
	t := &table{name: path[2], place: flinksql.Place(declared.Path.Pos), settings: readOptions(declared.Options), byName: map[string]int{}}
	if s.tables[path.folded()] != nil {
		if declared.IfNotExists {
			return nil
		}
		return t.place.Errorf("table %q is declared twice", t.name)
	}
	s.tables[path.folded()] = t
	return t.declare(declared.Elements)
}

func (t *table) declare(elements []flinksql.Element) error {
	var key []flinksql.Name
	for _, element := range elements {
		if c := element.Column; c != nil {
			name := string(c.Name.Text)
			if _, twice := t.byName[strings.ToLower(name)]; twice {
				return flinksql.Place(c.Name.Pos).Errorf("column %q is declared twice", name)
			}
			t.byName[strings.ToLower(name)] = len(t.columns)
			t.columns = append(t.columns, column{name: name, derived: c.Computed != nil || c.Metadata})
			if c.Key {
				element.Key = []flinksql.Name{c.Name}
			}
		}
		if element.Key != nil && key != nil {
			return flinksql.Place(element.Pos).Errorf("a second primary key; write one PRIMARY KEY (a, b) for several columns")
		}
		key = append(key, element.Key...)
	}
	var err error
	t.key, err = t.resolve(key)
	return err
}

// resolve checks a list of the table's columns, and spells them as they were declared.
func (t *table) resolve(names []flinksql.Name) ([]string, error) {
	var list []string
	seen := map[string]bool{}
	for _, name := range names {
		found, err := t.column(string(name.Text), flinksql.Place(name.Pos))
		if err != nil {
			return nil, err
		}
		if seen[strings.ToLower(found)] {
			return nil, flinksql.Place(name.Pos).Errorf("column %q is given twice", found)
		}
		seen[strings.ToLower(found)] = true
		list = append(list, found)
	}
	return list, nil
}

func (t *table) column(name string, at userfile.Place) (string, error) {
	if t.catalog != nil {
		return name, nil
	}
	i, ok := t.byName[strings.ToLower(name)]
	switch {
	case !ok:
		return "", at.Errorf("%s: %w", t.name, userfile.Unknown("column", name, t.stored()))
	case t.columns[i].derived:
		return "", at.Errorf("%s.%s is a computed or metadata column, which is not supported; list the plain columns", t.name, name)
	}
	return t.columns[i].name, nil
}

// stored lists the declared columns that the real table holds.
func (t *table) stored() []string {
	var names []string
	for _, c := range t.columns {
		if !c.derived {
			names = append(names, c.name)
		}
	}
	return names
}
