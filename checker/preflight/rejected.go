package preflight

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

const createItYourself = "create the target table yourself, in a form that the target takes"

// checkRejected looks at each table that the job would create, for what the target's version or settings refuse.
func (s *survey) checkRejected(ctx context.Context) error {
	collations, err := s.targetCollations(ctx)
	if err != nil {
		return err
	}
	for _, group := range plan.ByTarget(s.Pairs) {
		pair := group[0]
		if pair.Target != nil {
			continue
		}
		s.rejectKeyless(pair)
		s.rejectColumns(pair, collations)
		s.rejectDefinition(ctx, pair)
	}
	return ctx.Err()
}

func (s *survey) targetCollations(ctx context.Context) (map[string]bool, error) {
	rows, err := s.Target.Records(ctx, "SHOW COLLATION")
	known := map[string]bool{"": true}
	for _, row := range rows {
		known[strings.Replace(row["collation"], "utf8mb3", "utf8", 1)] = true
	}
	return known, err
}

func (s *survey) rejectKeyless(pair *plan.Pair) {
	indexes := pair.Source.Indexes
	if s.Target.Server.On("sql_require_primary_key") && !pair.Upsert() && (len(indexes) == 0 || indexes[0].Name != schema.PrimaryName) {
		s.block(pair.Source.Name, "the table has no primary key, and the target has sql_require_primary_key ON",
			"run SET GLOBAL sql_require_primary_key = OFF on the target, or "+createItYourself)
	}
}

func (s *survey) rejectColumns(pair *plan.Pair, collations map[string]bool) {
	used := []string{pair.Source.Collation}
	for _, link := range pair.Columns {
		column := link.Source
		used = append(used, column.Collation)
		if s.Target.Server.AtLeast(80400) && column.AutoIncrement() && (column.DataType == "float" || column.DataType == "double") {
			s.block(pair.Source.Name, fmt.Sprintf("the column %q is an AUTO_INCREMENT %s, which MySQL 8.4 rejects", column.Name, column.DataType), createItYourself)
		}
	}
	lacking := slices.DeleteFunc(used, func(name string) bool { return collations[name] })
	if len(lacking) == 0 {
		return
	}
	s.unknownCollation[pair.Route.Target] = slices.ContainsFunc(pair.Columns, func(link plan.Link) bool { return !collations[link.Source.Collation] })
	const lacks = "the table uses the collation %s, which MySQL %s lacks"
	if at := slices.IndexFunc(lacking, func(name string) bool { return !replaced.MatchString(name) }); at >= 0 {
		s.block(pair.Source.Name, fmt.Sprintf(lacks, lacking[at], s.Target.Server.Version), createItYourself)
		return
	}
	s.warn(pair.Source.Name, fmt.Sprintf(lacks+"; the target table gets the nearest one, and two keys that it holds equal will stop the sync", lacking[0], s.Target.Server.Version),
		"to choose the collation and have its keys measured, create the target table yourself")
}

var (
	createName = regexp.MustCompile("^CREATE TABLE `(?:[^`]|``)*`")
	// replaced matches the collations for which the engine picks another on 5.7.
	replaced = regexp.MustCompile(`\butf8mb4\w*_0900_\w+`)
)

// rejectDefinition has a target of another series parse the definition. The statement is prepared, and never run.
func (s *survey) rejectDefinition(ctx context.Context, pair *plan.Pair) {
	if s.Source.Server.Release/100 == s.Target.Server.Release/100 || pair.Listed() {
		return
	}
	create := createName.ReplaceAllLiteralString(pair.Source.Create, "CREATE TABLE "+pair.Route.Target.SQL())
	statement, err := s.Target.PrepareContext(ctx, replaced.ReplaceAllLiteralString(create, "utf8mb4_bin"))
	if err == nil {
		err = statement.Close()
	}
	if conn.Is(err, mysql.ER_PARSE_ERROR, mysql.ER_UNKNOWN_STORAGE_ENGINE, mysql.ER_UNKNOWN_CHARACTER_SET) {
		s.block(pair.Source.Name, fmt.Sprintf("MySQL %s rejects the table's definition: %v", s.Target.Server.Version, err), createItYourself)
	}
}
