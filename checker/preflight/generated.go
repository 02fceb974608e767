package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/schema"
)

// checkGenerated finds stored columns that may depend on the zone of the session that wrote the row.
func (s *survey) checkGenerated(context.Context) error {
	for _, pair := range s.Pairs {
		for _, link := range pair.Columns {
			column := link.Source
			if !column.Generated() || column.Virtual() {
				continue
			}
			if pair.Target != nil && (pair.Target.Column(link.Target) == nil || !pair.Target.Column(link.Target).Generated()) {
				continue
			}
			if slices.ContainsFunc(pair.Source.Columns, func(input schema.Column) bool { return input.DataType == "timestamp" && column.Reads(input) }) {
				s.warn(pair.Source.Name, fmt.Sprintf("the stored column %q is computed from a TIMESTAMP; the target computes it in UTC, so it can differ where the source's writers use another zone", column.Name),
					"if they do, create the target table yourself, with a plain column in its place")
			}
		}
	}
	return nil
}
