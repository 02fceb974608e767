package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/position"
)

func (s *survey) checkFilters(ctx context.Context) error {
	rows, err := s.Source.Records(ctx, position.StatusQuery(s.Source.Server))
	if err != nil || len(rows) == 0 {
		return unlessDenied(err)
	}
	only, ignored := rows[0]["binlog_do_db"], rows[0]["binlog_ignore_db"]
	for _, database := range s.sourceDatabases() {
		switch {
		// A server with both filters heeds only the first.
		case only != "" && !s.filterNames(only, database):
			s.block(noTable, fmt.Sprintf("the source's binlog leaves out the database %s: binlog-do-db is %s", database, only),
				"restart the source without that filter, or add --binlog-do-db="+database)
		case only == "" && s.filterNames(ignored, database):
			s.block(noTable, fmt.Sprintf("the source's binlog leaves out the database %s: binlog-ignore-db is %s", database, ignored),
				"restart the source without that filter")
		}
	}
	return nil
}

func (s *survey) filterNames(filter, database string) bool {
	if s.Source.Server.FoldsNames() {
		filter, database = strings.ToLower(filter), strings.ToLower(database)
	}
	return filter == database || slices.Contains(strings.Split(filter, ","), database)
}

// unlessDenied drops the error of a query that the account may not run, which checkPrivileges reports.
func unlessDenied(err error) error {
	if conn.Denied(err) {
		return nil
	}
	return err
}
