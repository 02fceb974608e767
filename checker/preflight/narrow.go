package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/preflight/internal/fit"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

type narrowing struct {
	from, to  schema.Column
	condition string
}

func (n narrowing) String() string {
	return fmt.Sprintf("the target column %q is %s, where the source has %s", n.to.Name, describe(n.to), describe(n.from))
}

func (s *survey) checkWidths(ctx context.Context) error {
	for _, pair := range slices.Concat(s.measurable()...) {
		var narrow []narrowing
		for _, link := range pair.Columns {
			if pair.Target == nil || pair.Target.Column(link.Target) == nil || pair.Target.Column(link.Target).Generated() {
				continue
			}
			n := narrowing{from: link.Source, to: *pair.Target.Column(link.Target)}
			var known bool
			if n.condition, known = fit.Misfit(n.from, n.to); n.condition != "" {
				narrow = append(narrow, n)
			}
			if !known {
				s.warn(pair.Route.Target, n.String()+"; a value that does not convert exactly will stop the sync", "give both columns one type")
			}
		}
		if err := s.measureWidths(ctx, pair, narrow); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) measureWidths(ctx context.Context, pair *plan.Pair, narrow []narrowing) error {
	conditions := make([]string, len(narrow))
	for i, n := range narrow {
		conditions[i] = n.condition
	}
	counts, err := s.countWhere(ctx, pair.Source.Name, conditions)
	for i, count := range counts {
		n := narrow[i]
		widen := fmt.Sprintf("make the target column %s", describe(n.from))
		if count == 0 {
			s.warn(pair.Route.Target, n.String()+"; every row fits now, and the first that does not will stop the sync", widen)
			continue
		}
		s.add(ifCopied(pair), pair.Route.Target, fmt.Sprintf("%s, and is too narrow for %s", n, rowCount(count)),
			fmt.Sprintf("%s, or mend the rows that this finds on the source: SELECT * FROM %s WHERE %s", widen, pair.Source.Name.SQL(), n.condition))
	}
	return err
}

// ifCopied is the severity of a fault in the rows that the source holds now.
func ifCopied(pair *plan.Pair) finding.Severity {
	if pair.Route.Snapshot.Mode.Copies() {
		return finding.Blocker
	}
	return finding.Warning
}

func describe(c schema.Column) string {
	text := c.Type
	if c.Charset != "" {
		text += " CHARACTER SET " + c.Charset
	}
	if c.Nullable {
		return text + " NULL"
	}
	return text + " NOT NULL"
}
