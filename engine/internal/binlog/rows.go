package binlog

import (
	"fmt"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// Subscription asks for the changes of one table after a position.
type Subscription struct {
	ID    int
	Table *schema.Table
	After position.Position
	// Needed says for each column whether to decode it. The others read as NULL.
	// Without it, each event becomes one change that holds no row.
	Needed []bool
}

type subscriber struct {
	Subscription
	after    Mark
	decoders []values.Decoder
}

func newSubscriber(s Subscription) *subscriber {
	sub := &subscriber{Subscription: s, after: NewMark(s.After)}
	for _, column := range s.Table.Columns {
		sub.decoders = append(sub.decoders, values.NewDecoder(column))
	}
	return sub
}

// undecoded is the body of a rows event, and where its rows start.
type undecoded struct {
	data []byte
	at   int
}

const (
	noForeignKeyChecks = 0x02
	changeSize         = 96 // in memory, without its rows
)

// changes decodes a rows event.
func (s *subscriber) changes(event *replication.RowsEvent, body undecoded, statement int, to *Piece) error {
	if s.Needed == nil {
		to.Changes, to.size = append(to.Changes, Change{Table: s.ID}), to.size+changeSize
		return nil
	}
	if event.Type() == replication.EnumRowsEventTypeUnknown {
		return fmt.Errorf("%s has a partial JSON update, which cannot be read; set binlog_row_value_options to '' on the source, then pass --recopy %s",
			s.Table.Name, s.Table.Name.Table)
	}
	if err := s.check(event.Table); err != nil {
		return err
	}
	logged := event.Table
	defer func() { event.Table = logged }()
	event.Table = s.relabel(logged)
	if err := event.DecodeData(body.at, body.data); err != nil {
		return fmt.Errorf("decode a row of %s: %w", s.Table.Name, err)
	}
	rows, err := s.rows(event)
	if err != nil {
		return err
	}
	to.size += len(body.data)
	for i := 0; i < len(rows); i++ {
		change := Change{Table: s.ID, Cascades: event.Flags&noForeignKeyChecks == 0, Statement: statement}
		switch event.Type() {
		case replication.EnumRowsEventTypeInsert:
			change.After = rows[i]
		case replication.EnumRowsEventTypeDelete:
			change.Before = rows[i]
		default:
			change.Before, change.After = rows[i], rows[i+1]
			i++
			for n, value := range change.After {
				if values.IsAbsent(value) && !s.Table.Columns[n].Generated() {
					change.After[n] = change.Before[n]
				}
			}
		}
		to.size += changeSize + change.Before.Size() + change.After.Size()
		to.Changes = append(to.Changes, change)
	}
	return nil
}

// check fails unless the logged columns can be the ones that we know.
func (s *subscriber) check(logged *replication.TableMapEvent) error {
	// The hidden columns of functional indexes come last.
	hidden := 0
	for _, index := range s.Table.Indexes {
		for _, part := range index.Parts {
			if part.Column == "" {
				hidden++
			}
		}
	}
	fits := len(logged.ColumnType) >= len(s.decoders) && len(logged.ColumnType) <= len(s.decoders)+hidden
	for i := 0; fits && i < len(s.decoders); i++ {
		fits = s.decoders[i].Logs(logged.ColumnType[i])
	}
	if !fits {
		return fmt.Errorf("the binlog's rows of %s do not fit its known definition, so the table changed where the sync could not see it; pass --recopy %s",
			s.Table.Name, s.Table.Name.Table)
	}
	return nil
}

// relabel makes the library pass over JSON that is not needed: 5.7 can log a generated document that does not decode.
func (s *subscriber) relabel(logged *replication.TableMapEvent) *replication.TableMapEvent {
	relabelled := logged
	for i, loggedType := range logged.ColumnType {
		if loggedType == mysql.MYSQL_TYPE_JSON && (i >= len(s.Needed) || !s.Needed[i]) {
			if relabelled == logged {
				relabelled = new(*logged)
				relabelled.ColumnType = append([]byte(nil), logged.ColumnType...)
			}
			relabelled.ColumnType[i] = mysql.MYSQL_TYPE_BLOB
		}
	}
	return relabelled
}

func (s *subscriber) rows(event *replication.RowsEvent) ([]values.Row, error) {
	width := len(s.decoders)
	rows := make([]values.Row, len(event.Rows))
	cells := make([][]byte, len(rows)*width)
	scratch := make([]byte, 0, len(cells)*4)
	for n, logged := range event.Rows {
		row := cells[n*width : (n+1)*width : (n+1)*width]
		for i := range row {
			var err error
			if !s.Needed[i] {
				continue
			}
			if row[i], scratch, err = s.decoders[i].Text(logged[i], scratch); err != nil {
				return nil, fmt.Errorf("%s, column %s: %w", s.Table.Name, s.Table.Columns[i].Name, err)
			}
		}
		for _, i := range event.SkippedColumns[n] {
			if i < width && s.Needed[i] {
				row[i] = values.Absent
			}
		}
		rows[n] = row
	}
	return rows, nil
}
