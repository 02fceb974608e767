package preflight

import (
	"context"
	"fmt"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

func (s *survey) checkColumns(context.Context) error {
	for _, pair := range s.Pairs {
		target := pair.Target
		if target == nil {
			continue
		}
		for _, link := range pair.Columns {
			if target.Column(link.Target) == nil && !link.Source.Virtual() {
				s.block(target.Name, fmt.Sprintf("unknown column %q: the target table lacks it, and the job fills it from %s", link.Target, pair.Source.Name),
					fmt.Sprintf("leave it out of the job's column list, or run ALTER TABLE %s ADD COLUMN %s %s", target.Name.SQL(), conn.Quote(link.Target), link.Source.Type))
			}
		}
		for _, column := range target.Columns {
			if pair.Link(column.Name) == nil && needsValue(column) {
				s.block(target.Name, fmt.Sprintf("the target column %q is NOT NULL with no default, and the job does not fill it from %s", column.Name, pair.Source.Name),
					"give the column a default, let it be NULL, or map a source column to it")
			}
		}
	}
	return nil
}

// needsValue reports whether an INSERT must name the column. An ENUM falls back on its first member.
func needsValue(c schema.Column) bool {
	return !c.Nullable && c.Default == nil && !c.AutoIncrement() && !c.Generated() && c.DataType != "enum"
}
