package checker

import (
	"context"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/stamp"
	"github.com/rowtally/rowtally/engine/schema"
)

// stamps reads when one side of these tables was last written.
func (r *run) stamps(ctx context.Context, tables []*table, side diff.Side) (stamp.Tables, error) {
	var names []schema.Name
	for _, t := range tables {
		names = append(names, t.names(side)...)
	}
	team := []*worker{<-r.idle}
	defer r.release(team)
	if err := r.connect(ctx, team); err != nil {
		return nil, err
	}
	return stamp.Read(ctx, team[0].Readers[side], r.db(side).Server, names)
}
