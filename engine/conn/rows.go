package conn

import (
	"bytes"
	"cmp"
	"context"
	"strconv"

	"github.com/go-mysql-org/go-mysql/client"
	protocol "github.com/go-mysql-org/go-mysql/mysql"
)

// Result is the outcome of one statement.
type Result struct {
	Affected int64
	Warnings int
	Info     string     // such as "Records: 3  Duplicates: 1  Warnings: 0"
	Rows     [][][]byte // a NULL is nil
}

// Stream passes each row of a query to each, as text with nil for NULL. The
// bytes are reused for the next row. An error from each closes the session.
func (s *Session) Stream(ctx context.Context, query string, each func(row [][]byte) error) error {
	return s.stream(ctx, each, func(c *client.Conn, take client.SelectPerRowCallback) error {
		return c.ExecuteSelectStreaming(query, &protocol.Result{}, take, nil)
	})
}

// StreamPrepared is [Session.Stream] for one more round trip. It spares the
// server the printing of numbers, which for a DOUBLE costs more than reading the row.
func (s *Session) StreamPrepared(ctx context.Context, query string, each func(row [][]byte) error) error {
	return s.stream(ctx, each, func(c *client.Conn, take client.SelectPerRowCallback) error {
		statement, err := c.Prepare(query)
		if err != nil {
			return err
		}
		return cmp.Or(statement.ExecuteSelectStreaming(&protocol.Result{}, take, nil), statement.Close())
	})
}

func (s *Session) stream(ctx context.Context, each func([][]byte) error, run func(*client.Conn, client.SelectPerRowCallback) error) error {
	var cells cells
	var refused error
	err := s.Use(ctx, func(c *client.Conn) error {
		return run(c, func(row []protocol.FieldValue) error {
			refused = each(cells.text(row))
			return refused
		})
	})
	if refused != nil {
		s.Close()
		return refused
	}
	return err
}

func result(r *protocol.Result) Result {
	defer r.Close()
	out := Result{Affected: int64(r.AffectedRows), Warnings: int(r.Warnings), Info: string([]byte(r.StatusMessage))}
	if r.Resultset != nil {
		var cells cells
		for _, values := range r.Values {
			row := make([][]byte, len(values))
			for i, cell := range cells.text(values) {
				row[i] = bytes.Clone(cell)
			}
			out.Rows = append(out.Rows, row)
		}
	}
	return out
}

// cells turns parsed rows into text, reusing its buffers.
type cells struct {
	row     [][]byte
	numbers []byte
}

func (c *cells) text(values []protocol.FieldValue) [][]byte {
	c.row, c.numbers = c.row[:0], c.numbers[:0]
	for i := range values {
		value, start := &values[i], len(c.numbers)
		switch value.Type {
		case protocol.FieldValueTypeNull:
			c.row = append(c.row, nil)
			continue
		case protocol.FieldValueTypeString:
			text := value.AsString()
			if text == nil {
				text = []byte{}
			}
			c.row = append(c.row, text)
			continue
		case protocol.FieldValueTypeSigned:
			c.numbers = strconv.AppendInt(c.numbers, value.AsInt64(), 10)
		case protocol.FieldValueTypeUnsigned:
			c.numbers = strconv.AppendUint(c.numbers, value.AsUint64(), 10)
		case protocol.FieldValueTypeFloat:
			c.numbers = strconv.AppendFloat(c.numbers, value.AsFloat64(), 'e', -1, 64)
		}
		c.row = append(c.row, c.numbers[start:])
	}
	return c.row
}
