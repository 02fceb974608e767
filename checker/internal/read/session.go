package read

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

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
	// attributes says that the server expects them in each query.
	attributes bool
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
	reader := &session{Session: s, db: db, in: bufio.NewReaderSize(nil, bufferSize)}
	if err == nil {
		err = s.Use(ctx, func(c *client.Conn) error {
			reader.attributes = strings.Contains(c.CapabilityString(), "CLIENT_QUERY_ATTRIBUTES")
			return nil
		})
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return reader, nil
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
		err = s.ask(c, append(execute, mysql.CURSOR_TYPE_NO_CURSOR, 1, 0, 0, 0), each)
		if err != nil && !errors.Is(err, ErrIncomplete) {
			return err
		}
		return errors.Join(err, statement.Close())
	})
}

func (s *session) ScanFew(ctx context.Context, query string, each func(row.Row) error) error {
	return s.Use(ctx, func(c *client.Conn) error {
		defer view.Abort(ctx, s.db, s.ID())
		command := []byte{0, 0, 0, 0, mysql.COM_QUERY}
		if s.attributes {
			command = append(command, 0, 1) // none, in one set
		}
		return s.ask(c, append(command, query...), each)
	})
}

// ask sends a command, which starts with room for a packet's header, and reads its rows and warnings.
func (s *session) ask(c *client.Conn, command []byte, each func(row.Row) error) error {
	text := command[4] == mysql.COM_QUERY
	c.ResetSequence()
	if err := c.WritePacket(command); err != nil {
		return err
	}
	// The server speaks only when asked, so neither buffer holds bytes meant for the other.
	s.in.Reset(c.Conn.Conn)
	count, err := s.result(c, text, each)
	if s.warned = false; err != nil || count == 0 {
		return err
	}
	listed, err := warnings(c)
	if err == nil {
		s.warned, err = judge(listed, count)
	}
	return err
}

func (s *session) Warned() bool { return s.warned }

func warnings(c *client.Conn) ([]uint64, error) {
	shown, err := c.Execute("SHOW WARNINGS")
	if err != nil {
		return nil, err
	}
	defer shown.Close()
	codes := make([]uint64, shown.RowNumber())
	for i := 0; err == nil && i < len(codes); i++ {
		codes[i], err = shown.GetUint(i, 1)
	}
	return codes, err
}
