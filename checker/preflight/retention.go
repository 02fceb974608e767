package preflight

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

const (
	day = 24 * time.Hour
	// safeRetention outlasts a weekend's outage.
	safeRetention = 3 * day
)

func (s *survey) checkRetention(context.Context) error {
	server := s.Source.Server
	if !server.On("log_bin") || server.Variables["binlog_expire_logs_auto_purge"] == "OFF" {
		return nil
	}
	kept := cmp.Or(time.Duration(server.Variables.Int("binlog_expire_logs_seconds"))*time.Second,
		time.Duration(server.Variables.Int("expire_logs_days"))*day)
	if kept == 0 || kept >= safeRetention {
		return nil
	}
	setting := fmt.Sprintf("expire_logs_days = %d", safeRetention/day)
	if server.AtLeast(80000) {
		setting = fmt.Sprintf("binlog_expire_logs_seconds = %d", safeRetention/time.Second)
	}
	s.warn(noTable, fmt.Sprintf("the source's binlog retention is %s; a sync that is down for longer must copy everything again", kept),
		"run SET GLOBAL "+setting+" there")
	return nil
}
