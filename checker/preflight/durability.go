package preflight

import "context"

func (s *survey) checkDurability(context.Context) error {
	server := s.Source.Server
	for _, variable := range []string{"sync_binlog", "innodb_flush_log_at_trx_commit"} {
		if value := server.Variables[variable]; value != "1" && server.On("log_bin") {
			s.warn(noTable, "the source's "+variable+" is "+value+"; after a power failure its binlog and its tables may disagree",
				"run SET GLOBAL "+variable+" = 1 there, or verify after any such crash")
		}
	}
	return nil
}
