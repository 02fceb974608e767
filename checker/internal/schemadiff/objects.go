package schemadiff

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/checker/result"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Object is a view, trigger, routine or event.
type Object struct {
	Kind, Name string
	Table      string // of a trigger
	body       string // empty if it is hidden from the account
	database   string
	release    int // of the server, which spells a view in its own way
}

// Names reports whether the object's body holds the name as a word.
func (o Object) Names(name string) bool {
	return regexp.MustCompile(`(?i)(^|[^\w$])` + regexp.QuoteMeta(name) + `($|[^\w$])`).MatchString(o.body)
}

func (o Object) differs(other Object) bool {
	switch {
	case o.body == "" || other.body == "":
		return false
	case o.Kind == "view":
		return viewsDiffer(o, other)
	}
	return !SameExpression(code(o.body), code(other.body))
}

// stringOrComment captures a string, so that no comment is seen inside one.
var stringOrComment = regexp.MustCompile(`(?s)('[^']*'|"[^"]*"|\x60[^\x60]*\x60)|/\*.*?\*/|(?:--[ \t]|#)[^\n]*`)

// code leaves off what depends on the client that sent a body: its comments, and its last semicolon.
func code(body string) string {
	return strings.TrimRight(stringOrComment.ReplaceAllString(body, "$1"), "; \t\r\n")
}

// Objects lists what a database holds besides tables, as far as the account may see it.
func Objects(ctx context.Context, db *conn.DB, database string) ([]Object, error) {
	var objects []Object
	for _, query := range []string{
		"SELECT 'view' kind, table_name name, view_definition body FROM information_schema.views WHERE table_schema=",
		"SELECT 'trigger' kind, trigger_name name, event_object_table owner, CONCAT_WS(' ', action_timing, event_manipulation, action_statement) body FROM information_schema.triggers WHERE event_object_schema=",
		"SELECT LOWER(routine_type) kind, routine_name name, routine_definition body FROM information_schema.routines WHERE routine_schema=",
		"SELECT 'event' kind, event_name name, event_definition body FROM information_schema.events WHERE event_schema=",
	} {
		rows, err := db.Records(ctx, query+conn.Text(database))
		if err != nil {
			return nil, fmt.Errorf("list the views, triggers, routines and events of %s: %w", database, err)
		}
		for _, row := range rows {
			objects = append(objects, Object{row["kind"], row["name"], row["owner"], row["body"], database, db.Server.Release})
		}
	}
	slices.SortFunc(objects, func(a, b Object) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return objects, nil
}

// Triggers picks the triggers of a table.
func Triggers(objects []Object, table schema.Name) []Object { return owned(objects, table.Table) }

// Standalone picks the objects that belong to no table.
func Standalone(objects []Object) []Object { return owned(objects, "") }

func owned(objects []Object, table string) (found []Object) {
	for _, object := range objects {
		if object.Table == table {
			found = append(found, object)
		}
	}
	return found
}

// CompareObjects matches objects by kind and name.
func CompareObjects(source, target []Object) []result.Finding {
	var f findings
	find := func(in []Object, o Object) int {
		return slices.IndexFunc(in, func(other Object) bool { return other.Kind == o.Kind && strings.EqualFold(other.Name, o.Name) })
	}
	for _, object := range source {
		switch at := find(target, object); {
		case at < 0:
			f.add(object.Kind, object.Name, "is missing on the target")
		case object.differs(target[at]):
			f.add(object.Kind, object.Name, "has another definition on the target")
		}
	}
	for _, object := range target {
		if find(source, object) < 0 {
			f.add(object.Kind, object.Name, "is only on the target")
		}
	}
	return f.list
}
