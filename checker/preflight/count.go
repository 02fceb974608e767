package preflight

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"

	"github.com/rowtally/rowtally/checker/preflight/internal/scan"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// countWhere counts the rows that meet each condition, in one scan of a source table.
// It gives no counts for a table that the account may not read.
func (s *survey) countWhere(ctx context.Context, table schema.Name, conditions []string) ([]int64, error) {
	if len(conditions) == 0 {
		return nil, nil
	}
	// A count inside the server cannot be paced, so under a limit it sends a flag for each row.
	form := "COUNT(IF(%s,1,NULL))"
	if s.limits.Limited() {
		form = "IF(%s,1,0)"
	}
	terms := make([]string, len(conditions))
	for i, condition := range conditions {
		terms[i] = fmt.Sprintf(form, condition)
	}
	counts, err := scan.Again(ctx, func() ([]int64, error) { return s.sum(ctx, table, terms) })
	switch {
	case conn.Denied(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("measure the values of %s: %w", table, err)
	}
	return counts, nil
}

func (s *survey) sum(ctx context.Context, table schema.Name, terms []string) ([]int64, error) {
	if err := s.limits.Wait(ctx, 0); err != nil {
		return nil, err
	}
	sums := make([]int64, len(terms))
	err := scan.Table(ctx, s.Source, table, terms, func(ctx context.Context, row []sql.NullString) error {
		for i, term := range row {
			n, err := strconv.ParseInt(term.String, 10, 64)
			if err != nil {
				return err
			}
			sums[i] += n
		}
		return s.limits.Wait(ctx, 1)
	})
	return sums, err
}
