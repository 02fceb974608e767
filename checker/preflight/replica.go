package preflight

import (
	"cmp"
	"context"

	"github.com/rowtally/rowtally/engine/conn"
)

// replicaWords is the first release that says REPLICA for SLAVE.
const replicaWords = 80022

func (s *survey) checkReplica(ctx context.Context) error {
	server := s.Source.Server
	if server.On("log_slave_updates") || server.On("log_replica_updates") {
		return nil
	}
	channels, err := replicaStatus(ctx, s.Source)
	if len(channels) > 0 {
		primary := cmp.Or(channels[0]["source_host"], channels[0]["master_host"])
		s.block(noTable, "the source is a replica of "+primary+" with log_slave_updates off, so replicated changes miss its binlog",
			"restart it with --log-slave-updates, or sync from the primary; if it no longer replicates, clear its replica settings")
	}
	return unlessDenied(err)
}

func replicaStatus(ctx context.Context, db *conn.DB) ([]conn.Record, error) {
	if db.Server.AtLeast(replicaWords) {
		return db.Records(ctx, "SHOW REPLICA STATUS")
	}
	return db.Records(ctx, "SHOW SLAVE STATUS")
}

// replicasQuery lists a server's replicas. It takes the privilege that reading the binlog does.
func replicasQuery(server conn.Server) string {
	if server.AtLeast(replicaWords) {
		return "SHOW REPLICAS"
	}
	return "SHOW SLAVE HOSTS"
}
