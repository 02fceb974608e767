package judge

import (
	"context"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
	"github.com/rowtally/rowtally/scenarios/outcome"
)

// Synced fails unless every target table of the plan holds what it should.
func Synced(ctx context.Context, p *plan.Plan, history *History) error {
	for _, pairs := range plan.ByTarget(p.Pairs) {
		if err := syncedTable(ctx, p, pairs, history); err != nil {
			return err
		}
	}
	return nil
}

func syncedTable(ctx context.Context, p *plan.Plan, pairs []*plan.Pair, history *History) error {
	name := pairs[0].Route.Target
	if pairs[0].Target == nil {
		return &outcome.Failure{Kind: outcome.WrongRows, Message: "the target has no table " + name.Table}
	}
	_, columns := selections(pairs[0])
	found, err := read(ctx, p.Target, columns, name)
	if err != nil {
		return err
	}
	if pairs[0].Upsert() && len(pairs) == 1 {
		expected, err := history.winners(ctx, p.Source, pairs[0], found)
		if err != nil {
			return err
		}
		return diff(name.Table+" (the newest row of each key)", expected, found)
	}
	var expected []sqlrows.Row
	for _, pair := range pairs {
		columns, _ := selections(pair)
		rows, err := read(ctx, p.Source, columns, pair.Source.Name)
		if err != nil {
			return err
		}
		expected = append(expected, rows.Rows...)
	}
	if pairs[0].Upsert() { // among merged tables, only the checker can tell which keys are equal
		shown := identities(found.Rows)
		expected = slices.DeleteFunc(expected, func(row sqlrows.Row) bool {
			defer delete(shown, identity(row))
			return !shown[identity(row)]
		})
	}
	return diff(name.Table, expected, found)
}

func identities(rows []sqlrows.Row) map[string]bool {
	set := make(map[string]bool, len(rows))
	for _, row := range rows {
		set[identity(row)] = true
	}
	return set
}

// selections lists, for each side, expressions that print alike exactly when the values are alike.
func selections(pair *plan.Pair) (source, target []string) {
	for _, link := range pair.Columns {
		from, to := link.Source, pair.Target.Column(link.Target)
		if to == nil || from.Virtual() || to.Virtual() {
			continue
		}
		alike, as := from.Charset == to.Charset && from.DataType == to.DataType, " AS "+conn.Quote(to.Name)
		source = append(source, exact(from, conn.Quote(from.Name), alike)+as)
		target = append(target, exact(*to, conn.Quote(to.Name), alike)+as)
	}
	return source, target
}

// exact prints all of a value. With stored, text and labels stay as they are stored.
func exact(c schema.Column, name string, stored bool) string {
	switch c.DataType {
	case "float", "double":
		return name + " * 1e0"
	case "bit", "decimal":
		return name + " + 0"
	case "enum", "set":
		if stored {
			return "CAST(" + name + " AS UNSIGNED)"
		}
	}
	if c.Charset != "" && stored {
		return "CAST(" + name + " AS BINARY)"
	}
	return name
}

func read(ctx context.Context, db *conn.DB, columns []string, table schema.Name) (sqlrows.Table, error) {
	rows, err := sqlrows.Query(ctx, db, "SELECT "+strings.Join(columns, ", ")+" FROM "+table.SQL())
	for i, columnType := range rows.Types {
		if columnType == "JSON" {
			for _, row := range rows.Rows {
				row[i].String = jsonToken.ReplaceAllStringFunc(row[i].String, plainToken)
			}
		}
	}
	return rows, err
}

var jsonToken = regexp.MustCompile(`"(?:\\.|[^"\\])*"|-?\d[\d.eE+-]*`)

// plainToken spells a JSON scalar in one way: 5.7 prints 1.0 as 1, and leaves U+001F unescaped.
func plainToken(token string) string {
	number, ok := new(big.Rat).SetString(token)
	if !ok {
		return strings.ReplaceAll(token, "\x1f", `\u001f`)
	}
	digits, _ := number.FloatPrec()
	return number.FloatString(digits)
}
