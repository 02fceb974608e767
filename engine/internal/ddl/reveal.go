package ddl

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/schema"
)

// Reveal returns the table with the true text of what SHOW CREATE TABLE prints
// inexactly: labels and defaults that hold an emoji or bytes that are not text,
// and the default of a FLOAT.
func Reveal(ctx context.Context, source *conn.DB, table *schema.Table) (*schema.Table, error) {
	tokens := sqltext.Scan(table.Create, sqltext.Dialect{})
	_, body, _ := tokens.Group()
	for i, clause := range body.Split()[:len(table.Columns)] {
		column := table.Columns[i]
		masked := func(t sqltext.Token) bool { return t.Kind == sqltext.String && column.Masks(t.Value) }
		if _, labels, _ := clause.Group(); clause.At(1).Is("enum", "set") && slices.ContainsFunc(labels, masked) {
			if err := revealLabels(ctx, source, table.Name, column, labels); err != nil {
				return nil, fmt.Errorf("%s, column %s: the source shows its labels with '?', and reading them from a temporary table failed: %w; "+
					"grant CREATE TEMPORARY TABLES, or create the target table by hand", table.Name, column.Name, err)
			}
		}
		if at := clause.Find("DEFAULT"); at >= 0 && masked(clause.At(at+1)) {
			literal, err := revealDefault(ctx, source, table.Name, column)
			if err != nil {
				return nil, fmt.Errorf("%s, column %s: read its default: %w", table.Name, column.Name, err)
			}
			clause[at+1].Text = literal
		}
	}
	revealed := *table
	revealed.Create = tokens.String()
	return &revealed, nil
}

// revealDefault asks a row for its default. The derived table has one even if the table is empty.
func revealDefault(ctx context.Context, source *conn.DB, table schema.Name, column schema.Column) (string, error) {
	name, read, literal := conn.Quote(column.Name), "HEX(DEFAULT(%s))", "X'%s'"
	if column.DataType == "float" {
		read, literal = "DEFAULT(%s)*1e0", "'%s'"
	}
	rows, err := source.Records(ctx, fmt.Sprintf("SELECT %s AS found FROM (SELECT %s FROM (SELECT 1 AS _rowtally) one LEFT JOIN %s ON FALSE LIMIT 1) blank",
		fmt.Sprintf(read, name), name, table.SQL()))
	if err == nil && rows[0]["found"] == "" {
		err = errors.New("the source does not show it; create the target table by hand")
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(literal, rows[0]["found"]), nil
}

// revealLabels stores each member in a temporary table with the column's type, and reads it back.
func revealLabels(ctx context.Context, source *conn.DB, table schema.Name, column schema.Column, labels sqltext.Tokens) error {
	session, err := source.Session(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	// 5.7 logs the end of a temporary table, which would give a replica a GTID of its own.
	replica := source.Server.On("gtid_mode") && source.Server.On("read_only") && !source.Server.AtLeast(release8)
	if err := session.Exec(ctx, "SET sql_log_bin=0"); err != nil && replica {
		return err
	}
	temporary := schema.Name{Database: table.Database, Table: "_rowtally_labels"}.SQL()
	if err := session.Exec(ctx, fmt.Sprintf("CREATE TEMPORARY TABLE %s SELECT %s AS `member` FROM %s LIMIT 0", temporary, conn.Quote(column.Name), table.SQL())); err != nil {
		return err
	}
	members := labels.Split()
	numbers := make([]string, len(members))
	for i := range members {
		if numbers[i] = fmt.Sprintf("(%d)", i+1); column.DataType == "set" {
			numbers[i] = fmt.Sprintf("(%d)", uint64(1)<<i)
		}
	}
	if err := session.Exec(ctx, "INSERT INTO "+temporary+" VALUES "+strings.Join(numbers, ",")); err != nil {
		return err
	}
	results, err := session.Run(ctx, "SELECT HEX(`member`) FROM "+temporary+" ORDER BY CAST(`member` AS UNSIGNED)")
	if err != nil {
		return err
	}
	for i, row := range results[0].Rows {
		members[i][0].Text = "X'" + string(row[0]) + "'"
	}
	return nil
}
