package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/progress"
	"github.com/rowtally/rowtally/engine/throttle"
)

// Worker is a connection to each side. The reader is in a view.
type Worker struct {
	Reader, Writer *conn.Session
}

// Copy is the copy of one table within one round.
type Copy struct {
	Table     *apply.Table
	Key       Key
	ChunkSize int
	// Done is the border up to which the table is copied; nil if no row is.
	Done Border
	// Deadline, unless zero, is when no further chunk is begun.
	Deadline time.Time

	Run      *progress.Run
	Target   conn.Server
	Throttle *throttle.Throttle
	// Record lists the statements that commit with a chunk.
	Record func(finished progress.Range, rows int64) []string
	// Committed is told of each chunk, in order.
	Committed func(finished progress.Range, rows int64)
	// Check, if set, can veto a chunk after its rows were read.
	Check func(ctx context.Context) error
}

// chunk is a range whose commit follows that of the one before.
type chunk struct {
	progress.Range
	after     <-chan struct{}
	committed chan struct{}
}

// chunker hands out the ranges in order.
type chunker struct {
	mu    sync.Mutex
	low   Border
	last  chan struct{}
	ended bool
	begun bool
	dense *span // nil unless borders can be counted out
	// doubt is the failure of a commit. It outranks other errors, after which the finished border is still known.
	doubt error
}

// Do copies chunks until the table or the time is at an end.
//
// Reading happens under the context reading and writing under ctx, so a view
// that yields does not leave a commit in doubt.
func (c *Copy) Do(ctx, reading context.Context, workers []Worker) error {
	if c.Table.OneWriter() {
		workers = workers[:1]
	}
	chunks := &chunker{low: c.Done, last: make(chan struct{})}
	close(chunks.last)
	group, reading := errgroup.WithContext(reading)
	for _, worker := range workers {
		group.Go(func() error {
			batch := apply.NewBatch(worker.Writer, c.Target, c.Run.Store)
			for {
				next, err := c.next(reading, chunks, worker.Reader)
				if err != nil || next == nil {
					return err
				}
				if err := c.chunk(ctx, reading, worker, batch.Loader(c.Table), chunks, next); err != nil {
					return err
				}
			}
		})
	}
	err := group.Wait()
	return cmp.Or(chunks.doubt, err)
}

func (c *Copy) next(ctx context.Context, chunks *chunker, reader *conn.Session) (*chunk, error) {
	chunks.mu.Lock()
	defer chunks.mu.Unlock()
	if chunks.ended || (chunks.begun && !c.Deadline.IsZero() && time.Now().After(c.Deadline)) {
		return nil, nil
	}
	high, err := c.border(ctx, chunks, reader)
	if err != nil {
		return nil, fmt.Errorf("split %s into chunks: %w", c.Table.Pair.Source.Name, err)
	}
	next := &chunk{Range: progress.Range{Low: chunks.low, High: high}, after: chunks.last, committed: make(chan struct{})}
	chunks.low, chunks.last, chunks.ended, chunks.begun = high, next.committed, high == nil, true
	return next, nil
}

// border ends the next chunk. Asking for the row that many further on reads the whole index once more, so a dense key is counted instead.
func (c *Copy) border(ctx context.Context, chunks *chunker, reader *conn.Session) (_ Border, err error) {
	source := c.Table.Pair.Source
	if !chunks.begun && source.EstimatedRows > 2*int64(c.ChunkSize) {
		if chunks.dense, err = c.Key.dense(ctx, reader, source); err != nil {
			return nil, err
		}
	}
	if chunks.dense != nil {
		return chunks.dense.next(chunks.low, int64(c.ChunkSize)), nil
	}
	return c.Key.next(ctx, reader, source.Name, chunks.low, c.ChunkSize)
}

// throttleRows is how many rows are read between looks at the throttle.
const throttleRows = 100

func (c *Copy) chunk(ctx, reading context.Context, worker Worker, loader *apply.Loader, chunks *chunker, next *chunk) error {
	if err := c.Run.Begin(ctx, worker.Writer); err != nil {
		return err
	}
	rows, err := c.load(ctx, reading, worker.Reader, loader, next)
	if err == nil && c.Check != nil {
		err = c.Check(ctx)
	}
	if err == nil {
		select {
		case <-next.after:
		case <-reading.Done():
			err = context.Cause(reading)
		}
	}
	if err != nil {
		_ = worker.Writer.Exec(ctx, "ROLLBACK") // a session that fails here has rolled back by ending
		return err
	}
	if err := c.Run.Finish(ctx, worker.Writer, c.Record(next.Range, rows)...); err != nil {
		chunks.doubt = err // only one chunk commits at a time
		return err
	}
	c.Committed(next.Range, rows)
	close(next.committed)
	return nil
}

func (c *Copy) load(ctx, reading context.Context, reader *conn.Session, loader *apply.Loader, next *chunk) (rows int64, err error) {
	source := c.Table.Pair.Source.Name
	var refused error
	err = reader.StreamPrepared(reading, "SELECT "+c.Table.SelectList()+c.Key.rows(source, next.Low, next.High), func(row [][]byte) error {
		if every := min(throttleRows, c.ChunkSize); c.Throttle.Limited() && rows%int64(every) == 0 {
			refused = c.Throttle.Wait(reading, every)
		}
		if rows++; refused == nil {
			refused = loader.Add(ctx, row)
		}
		return refused
	})
	if err == nil {
		return rows, loader.Flush(ctx)
	}
	if _ = loader.Wait(); refused != nil || reading.Err() != nil { // the first error is the cause
		return 0, err
	}
	return 0, fmt.Errorf("read %s: %w", source, err)
}
