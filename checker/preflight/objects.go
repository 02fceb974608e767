package preflight

import (
	"context"
	"fmt"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/schemadiff"
)

// checkObjects counts what a source database holds besides tables.
func (s *survey) checkObjects(ctx context.Context) error {
	for _, database := range s.sourceDatabases() {
		objects, err := schemadiff.Objects(ctx, s.Source, database)
		if err != nil {
			return err
		}
		counts := map[string]int{}
		for _, object := range objects {
			counts[object.Kind]++
		}
		counts["routine"] = counts["procedure"] + counts["function"]
		var held []string
		for _, kind := range []string{"view", "trigger", "routine", "event"} {
			if counts[kind] > 0 {
				held = append(held, fmt.Sprintf("%ss (%d)", kind, counts[kind]))
			}
		}
		if len(held) > 0 {
			s.warn(noTable, fmt.Sprintf("a sync copies only tables, and the source database %s also has %s", database, strings.Join(held, ", ")),
				"if the target needs them, create them there once the sync has stopped; rowtally verify names those that it lacks")
		}
	}
	return nil
}
