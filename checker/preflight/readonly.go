package preflight

import (
	"context"

	"github.com/rowtally/rowtally/checker/preflight/internal/grants"
)

func (s *survey) checkReadOnly(context.Context) error {
	server := s.Target.Server
	for _, variable := range []string{"innodb_read_only", "super_read_only", "transaction_read_only", "tx_read_only"} {
		if server.On(variable) {
			s.block(noTable, "the target is read-only: "+variable+" is ON", "turn it off there, or name a writable target")
			return nil
		}
	}
	switch {
	case !server.On("read_only"):
	case s.targetAccount.Has("SUPER", grants.Global), s.targetAccount.Has("CONNECTION_ADMIN", grants.Global):
		s.warn(noTable, "the target has read_only ON, and only this account's administrative privileges let it write",
			"make sure that this is the server you mean, and turn read_only off at the cutover")
	default:
		s.block(noTable, "the target is read-only: read_only is ON", "run SET GLOBAL read_only = OFF there, or name a writable target")
	}
	return nil
}
