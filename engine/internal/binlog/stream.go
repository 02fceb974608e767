package binlog

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"net"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// firstOffset is where the first event of a file starts.
const firstOffset = 4

// Stream is an open connection to the binlog.
type Stream struct {
	syncer *replication.BinlogSyncer
	socket net.Conn
	queue  *queue
	stop   context.CancelFunc
	ended  chan struct{}
}

// Open starts reading after a position: by its offset if that is in this
// server's files, and else by its GTIDs.
func Open(ctx context.Context, source *conn.DB, j job.Job, from position.Position, subscriptions []Subscription) (*Stream, error) {
	socket, err := source.Dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("connect to the source's binlog: %w", err)
	}
	s := &Stream{socket: socket, queue: newQueue(), ended: make(chan struct{})}
	a := &assembler{
		subscribers: map[schema.Name][]*subscriber{}, stateDB: j.StateDB, withGTIDs: source.Server.On("gtid_mode"),
		emit: s.queue.put, at: position.Position{Server: source.Server.UUID},
		bodies: map[*replication.RowsEvent]undecoded{}, savepoints: map[string]int{},
	}
	for _, subscription := range subscriptions {
		name := subscription.Table.Name
		a.subscribers[name] = append(a.subscribers[name], newSubscriber(subscription))
	}
	s.syncer = replication.NewBinlogSyncer(config(source, j, socket, a))
	abort := context.AfterFunc(ctx, func() { _ = socket.Close() })
	defer abort()
	var events *replication.BinlogStreamer
	switch {
	case from.File == "" || from.Server != source.Server.UUID:
		events, err = s.syncer.StartSyncGTID(from.Set())
	case from.Offset > math.MaxUint32: // the protocol cannot name it; subscribers pass over what they have
		events, err = s.syncer.StartSync(mysql.Position{Name: from.File, Pos: firstOffset})
	default:
		events, err = s.syncer.StartSync(mysql.Position{Name: from.File, Pos: uint32(from.Offset)})
	}
	if err != nil {
		_ = socket.Close()
		s.syncer.Close()
		return nil, fmt.Errorf("read the source's binlog from %s: %w", from, err)
	}
	var watching context.Context
	watching, s.stop = context.WithCancel(context.WithoutCancel(ctx))
	go func() {
		defer close(s.ended)
		_, err := events.GetEvent(watching) // events go to the assembler, so this returns only an error
		s.queue.fail(explain(err, from))
	}()
	return s, nil
}

func config(source *conn.DB, j job.Job, socket net.Conn, a *assembler) replication.BinlogSyncerConfig {
	dialed := false
	return replication.BinlogSyncerConfig{
		ServerID: serverID(source, j.ServerIDs),
		Flavor:   mysql.MySQLFlavor,
		Host:     source.Endpoint.Address,
		User:     source.Endpoint.User,
		Password: string(source.Endpoint.Password),
		// When it closes, the library connects again to KILL its old connection id,
		// which after a restart of the server is somebody else's.
		Dialer: func(context.Context, string, string) (net.Conn, error) {
			if dialed {
				return nil, errClosed
			}
			dialed = true
			return socket, nil
		},
		Option: func(c *client.Conn) error {
			_, err := c.Execute("SET net_write_timeout=3600") // the target may stall us
			return err
		},
		TLSConfig:               source.TLS,
		TimestampStringLocation: time.UTC,
		RenderJSONAsMySQLText:   true,
		HeartbeatPeriod:         j.Heartbeat,
		ReadTimeout:             max(3*j.Heartbeat, 10*time.Second),
		DisableRetrySync:        true,
		VerifyChecksum:          true,
		DiscardGTIDSet:          true,
		EventCacheCount:         1,
		Logger:                  slog.New(slog.DiscardHandler),
		RowsEventDecodeFunc:     a.keepBody,
		SynchronousEventHandler: a,
	}
}

// serverID picks an id at random, since two readers with one id throw each other off the server.
func serverID(source *conn.DB, span [2]uint32) uint32 {
	low, high := span[0], max(span[0], span[1])
	if low == 0 {
		low, high = 1<<30, 1<<31
	}
	id := low + rand.Uint32N(high-low+1)
	if int64(id) == source.Server.Variables.Int("server_id") && low < high {
		return serverID(source, span)
	}
	return id
}

func explain(err error, from position.Position) error {
	if event, ok := errors.AsType[*EventError](err); ok {
		return event
	}
	if conn.Is(err, mysql.ER_MASTER_FATAL_ERROR_READING_BINLOG) && strings.Contains(err.Error(), "same server_uuid/server_id") {
		return errors.New("another reader of the source's binlog uses the same server-id; give each its own")
	}
	return fmt.Errorf("read the source's binlog after %s: %w", from, err)
}

// Take returns the pieces that have arrived, waiting at most that long for the first.
func (s *Stream) Take(ctx context.Context, wait time.Duration) ([]*Piece, error) {
	return s.queue.take(ctx, wait)
}

// Drained reports whether no piece is waiting.
func (s *Stream) Drained() bool { return s.queue.empty() }

// Close ends the stream.
func (s *Stream) Close() {
	s.queue.fail(errClosed)
	_ = s.socket.Close()
	s.syncer.Close()
	s.stop()
	<-s.ended
}
