package ddl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
)

// Settings is the part of a source session that changes what a statement does.
type Settings struct {
	SQLMode  uint64
	TimeZone string
	Time     time.Time
	// ImplicitTimestamps turns explicit_defaults_for_timestamp off in a session that has it on.
	ImplicitTimestamps bool
}

// Exec runs DDL under these settings. Like the DDL itself, it commits the open transaction.
func (s Settings) Exec(ctx context.Context, session *conn.Session, statement string) error {
	set := fmt.Sprintf("COMMIT; SET sql_mode=%d, time_zone=%s, timestamp=%d.%06d", s.SQLMode, conn.Text(s.TimeZone), s.Time.Unix(), s.Time.Nanosecond()/1000)
	restore := "SET sql_mode='" + conn.SQLMode + "', time_zone='+00:00', timestamp=DEFAULT"
	if s.ImplicitTimestamps {
		set, restore = set+", explicit_defaults_for_timestamp=0", restore+", explicit_defaults_for_timestamp=1"
	}
	// The SQL mode must be in force before the statement is read.
	err := session.Exec(ctx, set)
	if err == nil {
		err = session.Exec(ctx, statement)
	}
	return errors.Join(err, session.Exec(ctx, restore))
}

// Timestamps is how a session of the target reads a TIMESTAMP column's definition.
type Timestamps struct {
	// Explicit says that it takes the definition as written, which SHOW CREATE TABLE relies on.
	Explicit bool
	// Settable says that the account may change that; on 5.7 it takes SUPER.
	Settable bool
}

// PreferExplicit turns explicit_defaults_for_timestamp on, if the account may.
func PreferExplicit(ctx context.Context, session *conn.Session, server conn.Server) (Timestamps, error) {
	err := session.Exec(ctx, "SET explicit_defaults_for_timestamp=1")
	if conn.Code(err) != 0 && !conn.Transient(err) {
		return Timestamps{Explicit: server.On("explicit_defaults_for_timestamp")}, nil
	}
	return Timestamps{Explicit: true, Settable: true}, err
}
