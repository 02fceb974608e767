package preflight

import (
	"context"
	"strings"
)

func (s *survey) checkRowImage(context.Context) error {
	variables := s.Source.Server.Variables
	if image := variables["binlog_row_image"]; image != "FULL" {
		s.warn(noTable, "the source's binlog_row_image is "+image+"; a change that leaves out columns restarts a table's copy, and stops the sync if the row cannot be identified",
			"run SET GLOBAL binlog_row_image = 'FULL' there, and reconnect the applications")
	}
	if strings.Contains(variables["binlog_row_value_options"], "PARTIAL_JSON") {
		s.warn(noTable, "the source's binlog_row_value_options is PARTIAL_JSON; the first partial update of a synced JSON column will stop the sync",
			"run SET GLOBAL binlog_row_value_options = '' there, and reconnect the applications")
	}
	return nil
}
