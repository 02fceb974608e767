package read

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/view"
)

const bufferSize = 128 << 10

// session reads result packets in place. The library's own parser formats
// every date and copies every row twice, which costs more than the server's scan.
type session struct {
	*conn.Session
	db     *conn.DB
	in     *bufio.Reader
	row    row.Row
	warned bool
}

// Dial opens a reader of its own on the server, ready for views.
func Dial(ctx context.Context, db *conn.DB) (Reader, error) {
	s, err := db.Session(ctx)
	if err != nil {
		return nil, err
	}
	if err = view.Prepare(ctx, s); err == nil {
		err = s.Lease(ctx, view.Lease)
	}
	if err == nil {
		err = s.Exec(ctx, fmt.Sprintf("SET group_concat_max_len=%d", concatLimit))
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return &session{Session: s, db: db, in: bufio.NewReaderSize(nil, bufferSize)}, nil
}

func (s *session) Scan(ctx context.Context, query string, each func(row.Row) error) error {
	return s.Use(ctx, func(c *client.Conn) error {
		defer view.Abort(ctx, s.db, s.ID())
		statement, err := c.Prepare(query)
		if err != nil {
			return err
		}
		if statement.ParamNum() > 0 {
			return errors.New("the query holds a placeholder, '?'")
		}
		execute := binary.LittleEndian.AppendUint32([]byte{0, 0, 0, 0, mysql.COM_STMT_EXECUTE}, statement.ID)
		c.ResetSequence()
		if err := c.WritePacket(append(execute, mysql.CURSOR_TYPE_NO_CURSOR, 1, 0, 0, 0)); err != nil {
			return err
		}
		// The server speaks only when asked, so neither buffer holds bytes meant for the other.
		s.in.Reset(c.Conn.Conn)
		if s.warned, err = s.result(c, each); err == nil && s.warned {
			err = warnings(c)
		}
		if err != nil && !errors.Is(err, ErrIncomplete) {
			return err
		}
		return errors.Join(err, statement.Close())
	})
}

func (s *session) Warned() bool { return s.warned }

func warnings(c *client.Conn) error {
	shown, err := c.Execute("SHOW WARNINGS")
	if err != nil {
		return err
	}
	defer shown.Close()
	for i := range shown.RowNumber() {
		code, err := shown.GetUint(i, 1)
		if err = cmp.Or(err, checkWarning(code)); err != nil {
			return err
		}
	}
	return nil
}

// classicEOF is the length of the packet that some connections get after the fields and after the rows.
const classicEOF = 5

// result reads one result set, and reports whether the server warned about it.
func (s *session) result(c *client.Conn, each func(row.Row) error) (warned bool, err error) {
	fields, err := s.fields(c)
	for first := true; err == nil; first = false {
		var packet []byte
		switch packet, err = s.packet(c); {
		case err != nil:
		case packet[0] == mysql.OK_HEADER:
			if s.row, err = appendRow(s.row[:0], packet, fields); err == nil {
				err = each(s.row)
			}
		case packet[0] != mysql.EOF_HEADER || len(packet) < classicEOF:
			err = mysql.ErrMalformPacket
		case len(packet) == classicEOF && first:
		default:
			if cap(s.row) > bufferSize {
				s.row = nil
			}
			at := 1
			if len(packet) > classicEOF+1 {
				at = 5 // after two zero counts and the status
			}
			return binary.LittleEndian.Uint16(packet[at:]) > 0, nil
		}
	}
	return false, err
}

func (s *session) fields(c *client.Conn) ([]field, error) {
	packet, err := s.packet(c)
	if err != nil {
		return nil, err
	}
	count, _, _ := mysql.LengthEncodedInt(packet)
	if count == 0 {
		return nil, errors.New("the query returned no result set")
	}
	fields := make([]field, count)
	for i := range fields {
		var described mysql.Field
		if packet, err = s.packet(c); err == nil {
			err = described.Parse(packet)
		}
		if err != nil {
			return nil, err
		}
		fields[i] = field{described.Type, described.Flag&mysql.UNSIGNED_FLAG != 0}
	}
	return fields, nil
}

// packet returns the next payload, which is valid until the next call. An error packet becomes an error.
func (s *session) packet(c *client.Conn) (payload []byte, err error) {
	for size := mysql.MaxPayloadLen; size == mysql.MaxPayloadLen && err == nil; {
		var header []byte
		if header, err = s.take(4); err != nil {
			break
		}
		size = int(header[0]) | int(header[1])<<8 | int(header[2])<<16
		if payload == nil && size <= bufferSize {
			payload, err = s.take(size)
			continue
		}
		payload = slices.Grow(payload, size)[:len(payload)+size]
		_, err = io.ReadFull(s.in, payload[len(payload)-size:])
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the connection was lost: %w", err)
	case len(payload) == 0:
		return nil, mysql.ErrMalformPacket
	case payload[0] == mysql.ERR_HEADER:
		return nil, c.HandleErrorPacket(slices.Clone(payload))
	}
	return payload, nil
}

func (s *session) take(n int) ([]byte, error) {
	data, err := s.in.Peek(n)
	if err == nil {
		_, err = s.in.Discard(n)
	}
	return data, err
}
