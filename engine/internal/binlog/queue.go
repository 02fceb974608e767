package binlog

import (
	"context"
	"errors"
	"sync"
	"time"
)

// queueSize is the memory of the pieces that may wait for the reader.
const queueSize = 20 << 20

var errClosed = errors.New("the stream is closed")

// queue hands pieces from the connection's goroutine to the reader.
type queue struct {
	mu     sync.Mutex
	room   *sync.Cond
	filled chan struct{}
	pieces []*Piece
	size   int
	err    error // why no more pieces will come
}

func newQueue() *queue {
	q := &queue{filled: make(chan struct{}, 1)}
	q.room = sync.NewCond(&q.mu)
	return q
}

func (q *queue) put(piece *Piece) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.size >= queueSize && q.err == nil {
		q.room.Wait()
	}
	if q.err != nil {
		return q.err
	}
	q.pieces, q.size = append(q.pieces, piece), q.size+piece.Size()
	q.wake()
	return nil
}

func (q *queue) fail(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil {
		q.err = err
	}
	q.room.Broadcast()
	q.wake()
}

func (q *queue) wake() {
	select {
	case q.filled <- struct{}{}:
	default:
	}
}

// take returns all that is queued, waiting at most that long for the first
// piece. An error comes only after the pieces before it.
func (q *queue) take(ctx context.Context, wait time.Duration) ([]*Piece, error) {
	for timeout := time.After(wait); ; {
		q.mu.Lock()
		pieces, err := q.pieces, q.err
		q.pieces, q.size = nil, 0
		q.room.Broadcast()
		q.mu.Unlock()
		switch {
		case len(pieces) > 0:
			return pieces, nil
		case err != nil:
			return nil, err
		}
		select {
		case <-q.filled:
		case <-timeout:
			return nil, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (q *queue) empty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.pieces) == 0
}
