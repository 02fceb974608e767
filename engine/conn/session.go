package conn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	protocol "github.com/go-mysql-org/go-mysql/mysql"
)

// Session is one connection. It has the [Settings], and returns strings in
// their column's own character set. A cancelled call closes it.
type Session struct {
	turn   sync.Mutex
	client *client.Conn
	socket net.Conn
	closed chan struct{}
	close  sync.Once
}

// Session opens a connection that takes one statement at a time.
func (db *DB) Session(ctx context.Context) (*Session, error) {
	return db.session(ctx)
}

// WriteSession opens a connection that also takes scripts and LOAD DATA LOCAL.
func (db *DB) WriteSession(ctx context.Context) (*Session, error) {
	return db.session(ctx, protocol.CLIENT_MULTI_STATEMENTS, protocol.CLIENT_MULTI_RESULTS,
		protocol.CLIENT_LOCAL_FILES, protocol.CLIENT_SESSION_TRACK)
}

func (db *DB) dial(ctx context.Context) (net.Conn, error) {
	if db.Endpoint.Address == "" {
		return nil, errors.New("this pool was opened by the caller and has no address to dial")
	}
	dialer := net.Dialer{Timeout: cmp.Or(db.Endpoint.ConnectTimeout, DefaultConnectTimeout)}
	return dialer.DialContext(ctx, cmp.Or(db.Endpoint.Network, "tcp"), db.Endpoint.Address)
}

func (db *DB) session(ctx context.Context, capabilities ...uint32) (*Session, error) {
	e := db.Endpoint
	socket, err := db.dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", e, err)
	}
	s := &Session{socket: socket, closed: make(chan struct{})}
	configure := func(c *client.Conn) (err error) {
		c.SetTLSConfig(db.TLS)
		for _, capability := range capabilities {
			err = errors.Join(err, c.SetCapability(capability))
		}
		return err
	}
	err = s.Use(ctx, func(*client.Conn) (err error) {
		_ = socket.SetDeadline(time.Now().Add(cmp.Or(e.ConnectTimeout, DefaultConnectTimeout)))
		dialed := func(context.Context, string, string) (net.Conn, error) { return socket, nil }
		if s.client, err = client.ConnectWithDialer(ctx, e.Network, e.Address, e.User, string(e.Password), "", dialed, configure); err != nil {
			return err
		}
		if _, err = s.client.Execute(sessionSettings()); err != nil {
			return err
		}
		return socket.SetDeadline(time.Time{})
	})
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("connect to %s: %w", e, err)
	}
	return s, nil
}

// Close ends the session, and with it its transaction and locks. It interrupts a call in progress.
func (s *Session) Close() {
	s.close.Do(func() {
		close(s.closed)
		if s.turn.TryLock() {
			if s.client != nil {
				_ = s.socket.SetDeadline(time.Now().Add(time.Second))
				_ = s.client.Quit() // spares the server's log an aborted connection
			}
			s.turn.Unlock()
		}
		_ = s.socket.Close()
	})
}

// ID is the server's number for the connection.
func (s *Session) ID() uint32 { return s.client.GetConnectionID() }

// Use lends out the protocol client. If use leaves a result half read, close the session.
func (s *Session) Use(ctx context.Context, use func(*client.Conn) error) error {
	s.turn.Lock()
	defer s.turn.Unlock()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	stop := context.AfterFunc(ctx, s.Close)
	err := use(s.client)
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

// Lease makes the server end the session when this process stops talking for
// that long, as a paused one does, and keeps it alive until then.
func (s *Session) Lease(ctx context.Context, lease time.Duration) error {
	seconds := int(lease.Seconds())
	if err := s.Exec(ctx, fmt.Sprintf("SET wait_timeout=%d, net_read_timeout=%[1]d, net_write_timeout=%[1]d", seconds)); err != nil {
		return err
	}
	go func() {
		ticks := time.NewTicker(lease / 4)
		defer ticks.Stop()
		for {
			select {
			case <-s.closed:
				return
			case <-ticks.C:
				if s.turn.TryLock() {
					_ = s.client.Ping() // the next real call reports a lost connection
					s.turn.Unlock()
				}
			}
		}
	}()
	return nil
}

// Exec runs statements and drops their results.
func (s *Session) Exec(ctx context.Context, script string) error {
	_, err := s.Run(ctx, script)
	return err
}

// Create runs a CREATE TABLE of this quoted name. A crash of 5.7 in the middle of
// one leaves a definition without a table, which blocks the name until it is dropped.
func (s *Session) Create(ctx context.Context, name, statement string) error {
	err := s.Exec(ctx, statement)
	if Is(err, protocol.ER_NO_SUCH_TABLE) && Is(s.Exec(ctx, "SELECT 1 FROM "+name+" LIMIT 0"), protocol.ER_NO_SUCH_TABLE) {
		return cmp.Or(s.Exec(ctx, "DROP TABLE IF EXISTS "+name), s.Exec(ctx, statement))
	}
	return err
}

// Run runs statements in one round trip. After an error, the results are those of the statements before it.
func (s *Session) Run(ctx context.Context, script string) ([]Result, error) {
	var results []Result
	err := s.Use(ctx, func(c *client.Conn) error {
		var failed error
		_, err := c.ExecuteMultiple(script, func(r *protocol.Result, err error) {
			if failed = err; err == nil {
				results = append(results, result(r))
			}
		})
		return cmp.Or(err, failed)
	})
	return results, err
}

// Load runs a LOAD DATA LOCAL statement on these bytes, whatever file the server asks for.
func (s *Session) Load(ctx context.Context, statement string, data []byte) (loaded Result, err error) {
	err = s.Use(ctx, func(c *client.Conn) error {
		r, err := c.ExecQueryRelayLocalInfile(statement, func([]byte) (io.Reader, error) { return bytes.NewReader(data), nil })
		if err == nil {
			loaded = result(r)
		}
		return err
	})
	return loaded, err
}
