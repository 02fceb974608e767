package checker

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/schema"
)

func (r *run) sourceClock(ctx context.Context) (int64, error) {
	rows, err := r.plan.Source.Records(ctx, "SELECT UNIX_TIMESTAMP() now")
	if err != nil {
		return 0, fmt.Errorf("read the source's clock: %w", err)
	}
	return rows[0].Int("now"), nil
}

// stamp is a table's times in seconds, by its server's clock, which an account with SELECT alone may see.
// Updated is 0 if the server has forgotten the last commit, as after a restart.
type stamp struct{ created, updated, now int64 }

// stamps reads those of a side's tables.
func (r *run) stamps(ctx context.Context, t *table, side diff.Side) ([]stamp, error) {
	w := <-r.idle
	defer func() { r.idle <- w }()
	if err := r.connect(ctx, []*worker{w}); err != nil {
		return nil, err
	}
	reader, db, names := w.Readers[side], r.plan.Source, t.sources()
	if side == diff.Target {
		db, names = r.plan.Target, []schema.Name{t.Name()}
	}
	if db.Server.AtLeast(80000) { // otherwise the answer may be a day old
		if err := reader.Exec(ctx, "SET @rowtally_expiry=@@information_schema_stats_expiry, information_schema_stats_expiry=0"); err != nil {
			return nil, err
		}
		defer func() { _ = reader.Exec(ctx, "SET information_schema_stats_expiry=@rowtally_expiry") }() // only a lost connection fails
	}
	stamps := make([]stamp, len(names))
	for i, name := range names {
		found, err := read.All(ctx, reader, fmt.Sprintf("SELECT UNIX_TIMESTAMP(create_time),UNIX_TIMESTAMP(update_time),UNIX_TIMESTAMP()"+
			" FROM information_schema.tables WHERE table_schema=%s AND table_name=%s", conn.Text(name.Database), conn.Text(name.Table)))
		if err != nil {
			return nil, err
		}
		for _, cells := range found {
			for at, field := range []*int64{&stamps[i].created, &stamps[i].updated, &stamps[i].now} {
				seconds, _ := strconv.ParseFloat(cells[at].Text(), 64) // NULL gives 0
				*field = int64(seconds)
			}
		}
	}
	return stamps, nil
}

func (r *run) writtenSince(ctx context.Context, t *table, since int64) (bool, error) {
	stamps, err := r.stamps(ctx, t, diff.Source)
	return slices.ContainsFunc(stamps, func(s stamp) bool { return s.updated >= since }), err
}

// fingerprint names each table in the journal by how it is compared and by the
// last write to each side, so that a resumed run trusts no range of a table that was written since.
func (r *run) fingerprint(ctx context.Context) error {
	var wait time.Duration
	for _, t := range r.tables {
		if t.cursor == nil {
			continue
		}
		t.fingerprint = r.report.Source.UUID + r.report.Target.UUID + t.cursor.Fingerprint()
		for side, position := range []string{r.report.Source.Position, r.report.Target.Position} {
			stamps, err := r.stamps(ctx, t, diff.Side(side))
			if err != nil {
				return fmt.Errorf("ask when %s was last written: %w", t.Name(), err)
			}
			for _, s := range stamps {
				if t.fingerprint += fmt.Sprintf(" %d %d", s.created, s.updated); s.updated == 0 {
					t.fingerprint += " " + position
				}
				if max(s.created, s.updated) >= s.now {
					wait = time.Second // another write in this second would leave the same stamp
				}
			}
		}
	}
	return progress.Pause(ctx, wait)
}
