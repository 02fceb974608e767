package preflight

import (
	"context"
	"fmt"
	"slices"

	"github.com/rowtally/rowtally/engine/conn"
)

// checkPackets measures the columns that can hold a value larger than the target's packets, if the source's are larger.
func (s *survey) checkPackets(ctx context.Context) error {
	source, target := s.Source.Server.MaxPacket(), s.Target.Server.MaxPacket()
	if target >= source {
		return nil
	}
	fix := fmt.Sprintf("on the target, run SET GLOBAL max_allowed_packet = %d", source)
	for _, pair := range slices.Concat(s.measurable()...) {
		var columns, conditions []string
		for _, link := range pair.Columns {
			if column := link.Source; !column.Generated() && (column.Octets > int64(target) || column.DataType == "json") {
				columns = append(columns, column.Name)
				conditions = append(conditions, fmt.Sprintf("LENGTH(%s) > %d", conn.Quote(column.Name), target))
			}
		}
		counts, err := s.countWhere(ctx, pair.Source.Name, conditions)
		if err != nil {
			return err
		}
		for i, count := range counts {
			if count > 0 {
				s.add(ifCopied(pair), pair.Source.Name, fmt.Sprintf("in %s, the column %q is larger than the target's max_allowed_packet of %s bytes",
					rowCount(count), columns[i], number(int64(target))), fix)
			}
		}
	}
	s.warn(noTable, fmt.Sprintf("the target's max_allowed_packet is %s bytes and the source's is %s, so the source may take a row that the target cannot",
		number(int64(target)), number(int64(source))), fix)
	return nil
}
