package stamp

import (
	"context"

	"github.com/rowtally/rowtally/engine/conn"
)

// Activity is what a whole server has done, for the writes that a table's own times miss.
type Activity struct {
	// life names the server and its start, from which it counts.
	life string
	// reshuffles counts the statements that remove or swap rows and leave UPDATE_TIME as it was.
	reshuffles [3]int64
	// writes moves with every write to an InnoDB table. It is empty if the server does not count them.
	writes string
}

// ReadActivity asks the server for its counters.
func ReadActivity(ctx context.Context, db *conn.DB) (Activity, error) {
	rows, err := db.Records(ctx, "SHOW GLOBAL STATUS WHERE variable_name IN"+
		" ('Com_truncate','Com_alter_table','Com_rename_table','Innodb_os_log_written','Innodb_redo_log_enabled')")
	if err != nil {
		return Activity{}, err
	}
	status := conn.Record{}
	for _, row := range rows {
		status[row["variable_name"]] = row["value"]
	}
	// These bits are the second of the start, which Uptime gives only to within one.
	if rows, err = db.Records(ctx, "SELECT UUID_SHORT()>>24 started, @@server_uuid uuid"); err != nil {
		return Activity{}, err
	}
	activity := Activity{
		life:       rows[0]["uuid"] + " " + rows[0]["started"],
		reshuffles: [3]int64{status.Int("Com_truncate"), status.Int("Com_alter_table"), status.Int("Com_rename_table")},
	}
	if status.Int("Innodb_os_log_written") > 0 && status["Innodb_redo_log_enabled"] != "OFF" {
		activity.writes = status["Innodb_os_log_written"]
	}
	return activity, nil
}
