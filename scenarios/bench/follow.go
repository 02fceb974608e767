package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/rowtally/rowtally/engine/position"
)

func (l *lab) backlogGoal(ctx context.Context) ([]string, error) {
	from, transactions := l.source.at("sysbench"), l.scaled(100_000)
	sysbench := func(args ...string) error {
		_, err := measure(ctx, 0, "sysbench", append([]string{
			"oltp_write_only", "--mysql-host=" + from.host, "--mysql-port=" + from.port, "--mysql-user=root", "--mysql-db=" + from.database,
			"--tables=2", fmt.Sprint("--table-size=", l.scaled(250_000)), "--rand-seed=1",
		}, args...)...)
		return err
	}
	if err := l.source.exec(ctx, "", "CREATE DATABASE "+from.database); err != nil {
		return nil, err
	}
	if err := sysbench("--threads=2", "prepare"); err != nil {
		return nil, err
	}
	r, err := l.raceReplica(ctx, from, func() error {
		return sysbench("--threads=8", "--time=0", fmt.Sprint("--events=", transactions), "run")
	})
	if err != nil {
		return nil, err
	}
	return r.cells(say("Apply a backlog of %d sysbench transactions", transactions), "replica, 4 workers", 3), nil
}

func (l *lab) keylessGoal(ctx context.Context) ([]string, error) {
	rows, updates := l.scaled(200_000), l.scaled(1000)
	from, err := l.generate(ctx, "keyless", table{"t", orderColumns, "n, " + orderFields, rows})
	if err != nil {
		return nil, err
	}
	r, err := l.raceReplica(ctx, from, func() error {
		// The index only spares the source a scan per update; the binlog never hears of it.
		statements := unlogged("ALTER TABLE t ADD KEY shortcut (id)")
		statements = append(statements, each(updates, fmt.Sprintf("UPDATE t SET amount = amount + 1 WHERE id = CRC32(#) MOD %d", rows))...)
		return from.exec(ctx, append(statements, unlogged("ALTER TABLE t DROP KEY shortcut")...)...)
	})
	if err != nil {
		return nil, err
	}
	return r.cells(say("Apply %d updates to an unindexed keyless table of %d rows", updates, rows), "replica, 4 workers", 30), nil
}

// raceReplica makes a copy for every run, writes one backlog, and has each run apply it to its own copy.
func (l *lab) raceReplica(ctx context.Context, from place, write func() error) (race, error) {
	copyFor := func(tool string, round int) place { return l.target.at(fmt.Sprint(tool, round)) }
	for round := range l.repeats {
		for _, tool := range []string{"ours", "peer"} {
			if _, err := l.rowtally(ctx, 0, "sync --once", jobFlags(from, copyFor(tool, round))); err != nil {
				return race{}, err
			}
		}
	}
	start, err := position.Current(ctx, from.db)
	if err != nil {
		return race{}, err
	}
	if err := write(); err != nil {
		return race{}, err
	}
	return l.race(
		func(round int) (sample, error) { return l.syncOnce(ctx, from, copyFor("ours", round)) },
		func(round int) (sample, error) { return replicate(ctx, from, copyFor("peer", round), start) },
	)
}

// replicate times MySQL's own replica from a position to the end of the source's binlog.
func replicate(ctx context.Context, from, to place, start position.Position) (s sample, err error) {
	end, err := position.Current(ctx, from.db)
	if err != nil {
		return s, err
	}
	if err := to.exec(ctx, "SET GLOBAL slave_parallel_type = 'LOGICAL_CLOCK', GLOBAL slave_parallel_workers = 4",
		fmt.Sprintf("CHANGE MASTER TO MASTER_HOST='%s', MASTER_PORT=%s, MASTER_USER='root', MASTER_LOG_FILE='%s', MASTER_LOG_POS=%d", from.host, from.port, start.File, start.Offset),
		fmt.Sprintf("CHANGE REPLICATION FILTER REPLICATE_REWRITE_DB = ((%s, %s))", from.database, to.database),
	); err != nil {
		return s, err
	}
	defer func() { err = cmp.Or(err, to.exec(ctx, "STOP SLAVE", "RESET SLAVE ALL")) }()
	began := time.Now()
	if err := to.exec(ctx, "START SLAVE"); err != nil {
		return s, err
	}
	var events sql.NullInt64
	if err := to.db.QueryRowContext(ctx, "SELECT MASTER_POS_WAIT(?, ?, 1800)", end.File, end.Offset).Scan(&events); err != nil {
		return s, err
	}
	if !events.Valid || events.Int64 < 0 {
		return s, fmt.Errorf("the replica did not reach %s", end)
	}
	return sample{took: time.Since(began)}, judge(ctx, from, to, "TRUE")
}
