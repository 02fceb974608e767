package apply

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/values"
)

// loadSize is how many bytes of rows go to the target at a time.
const loadSize = 2 << 20

// ErrAgain asks for the transaction to be rolled back and its rows to be given
// to a new loader. LOAD DATA only warns; INSERT, which that one uses, can say what is wrong.
var ErrAgain = errors.New("load the rows again")

// SelectList reads from the source the rows that a [Loader] takes.
func (t *Table) SelectList() string {
	expressions := make([]string, len(t.Pair.Source.Columns))
	for at, needed := range t.Needed() {
		if expressions[at] = "NULL"; needed {
			expressions[at] = values.Select(t.Pair.Source.Columns[at])
		}
	}
	return strings.Join(expressions, ",")
}

// Loader writes the rows of a copy. It sends one load while it gathers the next.
type Loader struct {
	t     *Table
	batch *Batch
	bulk  bool
	next  load
	spare []byte
	sent  chan error // the outcome of the load on its way, if there is one
}

// load is rows for LOAD DATA, and those that must go by INSERT.
type load struct {
	text         []byte
	lines, warns int
	rows         []values.Row
	size         int
}

// Loader returns a loader that writes through the batch's session.
func (b *Batch) Loader(t *Table) *Loader {
	return &Loader{t: t, batch: b, next: load{text: b.buffers[0][:0]}, spare: b.buffers[1], bulk: b.script.server.On("local_infile") && !t.replaces && !t.careful.Load()}
}

// Add takes a row, whose memory the caller may then reuse.
func (l *Loader) Add(ctx context.Context, row values.Row) error {
	loaded, err := l.addLine(row)
	if err != nil {
		return err
	}
	if !loaded {
		l.next.rows, l.next.size = append(l.next.rows, row.Clone()), l.next.size+row.Size()
	}
	if len(l.next.text)+l.next.size < loadSize {
		return nil
	}
	return l.send(ctx)
}

func (l *Loader) addLine(row values.Row) (bool, error) {
	if !l.bulk {
		return false, nil
	}
	text, warns := l.next.text, 0
	for _, field := range l.t.written {
		value, err := l.t.fit(field, row)
		if err != nil || !field.Loads(value) {
			return false, err
		}
		if field.Warns(value) {
			warns++
		}
		text = append(field.AppendLoad(text, value), '\t')
	}
	text[len(text)-1] = '\n'
	l.next.text, l.next.lines, l.next.warns = text, l.next.lines+1, l.next.warns+warns
	return true, nil
}

func (l *Loader) send(ctx context.Context) error {
	if err := l.Wait(); err != nil {
		return err
	}
	sending := l.next
	l.next, l.spare, l.sent = load{text: l.spare[:0]}, sending.text, make(chan error, 1)
	go func(sent chan<- error) { sent <- l.write(ctx, sending) }(l.sent)
	return nil
}

// Wait returns once nothing is on its way. Call it before giving up a loader.
func (l *Loader) Wait() error {
	if l.sent == nil {
		return nil
	}
	err := <-l.sent
	l.sent = nil
	return err
}

// Flush writes and checks all rows so far.
func (l *Loader) Flush(ctx context.Context) error {
	if err := l.send(ctx); err != nil {
		return err
	}
	l.batch.buffers = [2][]byte{l.next.text, l.spare}
	return l.Wait()
}

func (l *Loader) write(ctx context.Context, ld load) (err error) {
	t, s := l.t, &l.batch.script
	if ld.lines > 0 {
		result, err := s.session.Load(ctx, t.loadStatement(), ld.text)
		if err != nil && (conn.Code(err) == 0 || conn.Transient(err)) {
			return fmt.Errorf("%s: %w", t.Pair, err)
		}
		if err != nil || result.Affected != int64(ld.lines) || result.Warnings != ld.warns {
			t.careful.Store(true)
			return ErrAgain
		}
	}
	switch {
	case t.Progress.Tracked:
		for _, row := range ld.rows {
			l.batch.tally(t, row, +1)
		}
	case t.replaces:
		err = t.put(ctx, s, ld.rows)
	default:
		err = t.insert(ctx, s, t.written, ld.rows, collide)
	}
	if err != nil {
		return err
	}
	return l.batch.Flush(ctx)
}

func (t *Table) loadStatement() string {
	var columns, assignments []string
	for i, field := range t.written {
		variable := "@v" + strconv.Itoa(i)
		if through := field.LoadThrough(variable); through != "" {
			columns, assignments = append(columns, variable), append(assignments, field.Name+"="+through)
		} else {
			columns = append(columns, field.Name)
		}
	}
	statement := "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + t.name + " " + values.LoadFormat + " (" + strings.Join(columns, ",") + ")"
	if len(assignments) > 0 {
		statement += " SET " + strings.Join(assignments, ",")
	}
	return statement
}
