package binlog

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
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
	session *conn.Session
	queue   *queue
	ended   chan struct{}
}

// Open starts reading after a position.
func Open(ctx context.Context, source *conn.DB, j job.Job, from position.Position, subscriptions []Subscription) (*Stream, error) {
	session, err := source.Session(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the source's binlog: %w", err)
	}
	s := &Stream{session: session, queue: newQueue(), ended: make(chan struct{})}
	a := &assembler{
		subscribers: map[schema.Name][]*subscriber{}, stateDB: j.StateDB, withGTIDs: source.Server.On("gtid_mode"),
		emit: s.queue.put, at: position.Position{Server: source.Server.UUID},
		bodies: map[*replication.RowsEvent]undecoded{}, savepoints: map[string]int{},
	}
	a.decoder = newDecoder(a.keepBody)
	for _, subscription := range subscriptions {
		name := subscription.Table.Name
		a.subscribers[name] = append(a.subscribers[name], newSubscriber(subscription))
	}
	var events dump
	if err := session.Use(ctx, func(c *client.Conn) error { return events.start(c, source.Server, j, from) }); err != nil {
		session.Close()
		return nil, fmt.Errorf("read the source's binlog from %s: %w", from, err)
	}
	go func() {
		defer close(s.ended)
		err := session.Use(context.WithoutCancel(ctx), func(*client.Conn) error { return events.each(a.take) })
		if _, placed := errors.AsType[*EventError](err); !placed {
			err = fmt.Errorf("read the source's binlog after %s: %w", from, err)
		}
		s.queue.fail(err)
	}()
	return s, nil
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
	s.session.Close()
	<-s.ended
}
