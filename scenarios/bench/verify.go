package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/reports"
)

func (l *lab) verifyGoal(ctx context.Context) ([]string, error) {
	r, _, err := l.raceTableSync(ctx, "verify", 0)
	if err != nil {
		return nil, err
	}
	return r.cells(say("Verify %d equal rows", l.scaled(mainRows)), "pt-table-sync", 2.5), nil
}

func (l *lab) differencesGoal(ctx context.Context) ([]string, error) {
	r, _, err := l.raceTableSync(ctx, "verify", min(99, l.scaled(mainRows)))
	if err != nil {
		return nil, err
	}
	return r.cells("Verify them with 99 scattered differences, all named", "pt-table-sync", 8), nil
}

func (l *lab) pushdownGoal(ctx context.Context) ([]string, error) {
	r, moved, err := l.raceTableSync(ctx, "verify --pushdown", 0)
	if err != nil {
		return nil, err
	}
	size, err := l.source.at(ordersDB).bytes(ctx)
	share := 100 * float64(moved) / float64(size)
	cells := r.cells("Verify equal rows with `--pushdown`", "pt-table-sync", 1.4)
	cells[3] += fmt.Sprintf(", moving %.2f%% of the table's bytes", share)
	cells[4] += "; " + met("under 1%", share < 1)
	return cells, err
}

// raceTableSync has both tools compare the main table with a copy in which some
// rows were changed. It also gives the most bytes that one run of Rowtally moved.
func (l *lab) raceTableSync(ctx context.Context, command string, differences int) (r race, moved int64, err error) {
	from, err := l.mainTable(ctx)
	if err != nil {
		return r, 0, err
	}
	to := l.target.at(from.database)
	if _, err := l.syncOnce(ctx, from, to); err != nil {
		return r, 0, err
	}
	var ids []string
	for i := range differences {
		ids = append(ids, fmt.Sprint((2*i+1)*l.scaled(mainRows)/(2*differences)))
	}
	if differences > 0 {
		if err := to.exec(ctx, "UPDATE t SET amount = amount + 0.01 WHERE id IN ("+strings.Join(ids, ",")+")"); err != nil {
			return r, 0, err
		}
	}
	r, err = l.race(func(int) (sample, error) {
		before, beforeErr := l.traffic(ctx)
		s, err := l.rowtally(ctx, min(differences, 1), command+" --format json", jobFlags(from, to))
		after, afterErr := l.traffic(ctx)
		moved = max(moved, after-before)
		return s, cmp.Or(err, beforeErr, afterErr, l.checkNamed(s.output, ids))
	}, func(int) (sample, error) { return tableSync(ctx, from, to, differences) })
	return r, moved, err
}

// traffic is the bytes that both servers have sent and received so far.
func (l *lab) traffic(ctx context.Context) (total int64, err error) {
	for _, s := range []server{l.source, l.target} {
		rows, err := s.db.Records(ctx, "SHOW GLOBAL STATUS WHERE variable_name IN ('Bytes_sent', 'Bytes_received')")
		if err != nil {
			return 0, err
		}
		for _, row := range rows {
			total += row.Int("value")
		}
	}
	return total, nil
}

// checkNamed fails unless a JSON report covers the main table, and names exactly these rows.
func (l *lab) checkNamed(report string, ids []string) error {
	d, err := reports.Read(strings.NewReader(report))
	if err != nil || d.Verification == nil {
		return fmt.Errorf("verify wrote no verification: %w", err)
	}
	var named []string
	for _, table := range d.Verification.Tables {
		for _, difference := range table.Samples {
			named = append(named, difference.Key[0].Text)
		}
	}
	slices.Sort(named)
	if rows := d.Verification.Total().SourceRows; rows != int64(l.scaled(mainRows)) || !slices.Equal(named, slices.Sorted(slices.Values(ids))) {
		return fmt.Errorf("wrong result: verify read %d rows and named %v, not %v", rows, named, ids)
	}
	return nil
}

func tableSync(ctx context.Context, from, to place, differences int) (sample, error) {
	dsn := func(p place) string { return fmt.Sprintf("h=%s,P=%s,u=root,D=%s,t=t", p.host, p.port, p.database) }
	s, err := measure(ctx, 2*min(differences, 1), "pt-table-sync", "--no-version-check", "--print", dsn(from), dsn(to))
	if found := strings.Count(s.output, "\n"); err == nil && found != differences {
		err = fmt.Errorf("wrong result: pt-table-sync printed %d statements for %d differences", found, differences)
	}
	return s, err
}
