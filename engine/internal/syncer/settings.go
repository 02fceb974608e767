package syncer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/binlog"
	"github.com/rowtally/rowtally/engine/internal/ddl"
)

// Bits of the SQL mode that every release has: those that change how a statement
// is read or values are converted. Those for old dialects are gone from 8.0.
const (
	portableModes              = 0b1111 | 1<<6 | 0b1111_1111<<19 | 1<<29 | 1<<31
	modeTimeTruncateFractional = 1 << 32
)

// settings is the source session of a statement, for the target. If the target
// lacks the time zone, it gets the zone's offset at the time, and exactZone is false.
func (f *follower) settings(ctx context.Context, logged binlog.Statement) (settings ddl.Settings, exactZone bool, err error) {
	source, target := f.plan.Source.Server, f.plan.Target.Server
	mode := logged.SQLMode & portableModes
	if target.AtLeast(80000) {
		mode |= logged.SQLMode & modeTimeTruncateFractional
	}
	zone := cmp.Or(logged.TimeZone, "+00:00")
	if zone == "SYSTEM" {
		exactZone = source.Variables["system_time_zone"] == target.Variables["system_time_zone"]
	} else {
		known, err := f.plan.Target.Records(ctx, "SELECT CONVERT_TZ(NOW(),'+00:00',"+conn.Text(zone)+") AS known")
		if err != nil {
			return settings, false, err
		}
		exactZone = known[0]["known"] != ""
	}
	if !exactZone {
		utc := conn.Text(logged.Time.UTC().Format(time.DateTime))
		offset, err := f.plan.Source.Records(ctx, fmt.Sprintf("SELECT TIMESTAMPDIFF(SECOND,%s,CONVERT_TZ(%[1]s,'+00:00',%s)) AS seconds", utc, conn.Text(zone)))
		if err != nil {
			return settings, false, err
		}
		zone = logged.Time.In(time.FixedZone("", int(offset[0].Int("seconds")))).Format("-07:00")
	}
	return ddl.Settings{SQLMode: mode, TimeZone: zone, Time: logged.Time, ImplicitTimestamps: f.timestamps.Settable && f.implicitTimestamps(logged)}, exactZone, nil
}

// implicitTimestamps reports whether the statement ran with explicit_defaults_for_timestamp off.
func (f *follower) implicitTimestamps(logged binlog.Statement) bool {
	if logged.ExplicitDefaults == "" {
		return !f.plan.Source.Server.On("explicit_defaults_for_timestamp")
	}
	return logged.ExplicitDefaults == "0"
}
