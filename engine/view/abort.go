package view

import (
	"context"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
)

const abortTimeout = 2 * time.Second

// Abort ends the query that a connection was running when ctx ended, if it has. The server
// notices a closed connection only when it next sends a row, and keeps DDL waiting until then.
func Abort(ctx context.Context, db *conn.DB, connection uint32) {
	// After a lost connection the server may have restarted, and given the number to someone else.
	if ctx.Err() == nil || conn.Transient(context.Cause(ctx)) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), abortTimeout)
	defer cancel()
	_, _ = db.ExecContext(ctx, fmt.Sprintf("KILL QUERY %d", connection)) // it fails if the query has ended
}

// AllowPauses is a statement that makes the server wait an hour for a reader that the job's limits hold back.
const AllowPauses = "SET net_write_timeout=3600"
