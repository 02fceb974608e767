package preflight

import (
	"context"
	"fmt"
)

// largeTable is the number of rows from which a copy in one piece is worth a warning.
const largeTable = 1_000_000

func (s *survey) checkChunks(context.Context) error {
	for _, pair := range s.Pairs {
		source := pair.Source
		if s.copies(pair) && source.Transactional() && source.EstimatedRows >= largeTable && len(pair.ChunkKey().Parts) == 0 {
			s.warn(source.Name, fmt.Sprintf("no index can split its %s, so one reader copies them in one transaction, which starts over after a crash", rowCount(source.EstimatedRows)),
				"give the source table a primary key on a number, a date or a short string")
		}
	}
	return nil
}
