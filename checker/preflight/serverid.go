package preflight

import (
	"context"
	"fmt"
)

// checkServerIDs looks at the range that the job names: two readers with one id throw each other off the source.
func (s *survey) checkServerIDs(ctx context.Context) error {
	low, high := int64(s.Job.ServerIDs[0]), int64(max(s.Job.ServerIDs[0], s.Job.ServerIDs[1]))
	if high == 0 {
		return nil
	}
	const fix = "give the job a server-id that nothing else uses, or none"
	if id := s.Source.Server.Variables.Int("server_id"); low <= id && id <= high {
		s.warn(noTable, fmt.Sprintf("the job's server-id includes %d, the source's own", id), fix)
	}
	replicas, err := s.Source.Records(ctx, replicasQuery(s.Source.Server))
	for _, replica := range replicas {
		if id := replica.Int("server_id"); low <= id && id <= high {
			s.warn(noTable, fmt.Sprintf("the job's server-id includes %d, which a reader of the source's binlog is using now", id),
				"unless that reader is this job, "+fix)
		}
	}
	return unlessDenied(err)
}
