package checker

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/stamp"
	"github.com/rowtally/rowtally/engine/progress"
)

// fingerprint names each table in the journal by how it is compared and by the last write
// to each side, so that a resumed run trusts no range of a table that may have been written since.
func (r *run) fingerprint(ctx context.Context) error {
	tables := slices.DeleteFunc(slices.Clone(r.tables), func(t *table) bool { return t.cursor == nil })
	for _, t := range tables {
		t.fingerprint = t.cursor.Fingerprint()
	}
	var wait time.Duration
	for _, side := range diff.Sides {
		activity, err := stamp.ReadActivity(ctx, r.db(side))
		if err != nil {
			return fmt.Errorf("ask what the %s has written: %w", side, err)
		}
		stamps, err := r.stamps(ctx, tables, side)
		if err != nil {
			return fmt.Errorf("ask when the tables of the %s were last written: %w", side, err)
		}
		for _, t := range tables {
			for _, name := range t.names(side) {
				if t.fingerprint += " " + stamps[name].Proof(activity); stamps[name].Fresh() {
					wait = time.Second
				}
			}
		}
	}
	return progress.Pause(ctx, wait)
}
