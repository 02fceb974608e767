package schema

import (
	"regexp"
	"strconv"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
)

var counter = regexp.MustCompile(`(\n\)[^\n']*? ENGINE=\w+) AUTO_INCREMENT=(\d+)`)

// setCreate takes from SHOW CREATE TABLE what information_schema gives late or not at all.
func (t *Table) setCreate(create string) {
	t.Create = create
	if at := counter.FindStringSubmatchIndex(create); at != nil {
		t.AutoIncrement, _ = strconv.ParseUint(create[at[4]:at[5]], 10, 64)
		t.Create = create[:at[3]] + create[at[1]:]
	}
	_, body, _ := sqltext.Scan(create, sqltext.Dialect{}).Group()
	for _, clause := range body.Split() {
		if clause.Starts("CONSTRAINT") && clause.From(2).Starts("FOREIGN", "KEY") {
			t.ForeignKeys = append(t.ForeignKeys, foreignKey(clause, t.Name.Database))
		}
	}
}

func foreignKey(clause sqltext.Tokens, database string) ForeignKey {
	key := ForeignKey{Name: clause[1].Value}
	_, columns, rest := clause.Group()
	key.Parent.Database, key.Parent.Table, rest = rest.Skip("REFERENCES").TableName(database)
	_, parentColumns, rest := rest.Group()
	key.Columns, key.ParentColumns = names(columns), names(parentColumns)
	key.OnDelete, key.OnUpdate = action(rest, "DELETE"), action(rest, "UPDATE")
	return key
}

func names(list sqltext.Tokens) []string {
	var all []string
	for _, item := range list.Split() {
		all = append(all, item.At(0).Value)
	}
	return all
}

func action(clause sqltext.Tokens, event string) Action {
	switch {
	case clause.Find("ON", event, "CASCADE") >= 0:
		return Cascade
	case clause.Find("ON", event, "SET", "NULL") >= 0:
		return SetNull
	}
	return Restrict
}
