package preflight

import "context"

// checkBinlog holds in every mode, since even a plain copy rolls its chunks forward through the binlog.
func (s *survey) checkBinlog(context.Context) error {
	server := s.Source.Server
	if !server.On("log_bin") {
		s.block(noTable, "the source writes no binlog (log_bin is OFF)",
			"restart it with --log-bin, --server-id and --binlog-format=ROW")
		return nil
	}
	if format := server.Variables["binlog_format"]; format != "ROW" {
		s.block(noTable, "the source's binlog_format is "+format+", so its binlog does not hold every changed row",
			"run SET GLOBAL binlog_format = 'ROW' there, put it in my.cnf too, and reconnect the applications")
	}
	if server.Variables.Int("server_id") == 0 {
		s.block(noTable, "the source's server_id is 0, so it refuses to send its binlog",
			"run SET GLOBAL server_id = N there, with a number that no related server uses")
	}
	return nil
}
