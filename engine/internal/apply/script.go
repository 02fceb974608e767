package apply

import (
	"context"
	"fmt"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
)

// statementSize is the size at which a multi-row statement is closed.
const statementSize = 512 << 10

// script sends statements in few round trips, and checks each one's outcome.
type script struct {
	session *conn.Session
	server  conn.Server
	text    []byte
	steps   []step
}

// step says what to make of a statement's outcome. Any field may be left out.
type step struct {
	// check judges the result, and the list of warnings if warnings is set.
	check    func(result conn.Result, warnings [][][]byte) error
	warnings bool
	// explain turns the statement's failure into a better error.
	explain func(ctx context.Context, err error) error
}

// limit is the size to which statements grow, and up to which they share a round trip.
func (s *script) limit() int { return min(statementSize, s.server.MaxPacket()/4) }

func (s *script) add(ctx context.Context, statement []byte, st step) error {
	const slack = 64
	if len(statement)+slack > s.server.MaxPacket() {
		return fmt.Errorf("a row needs a statement of %d bytes, and the target's max_allowed_packet is %d; raise it, then run again",
			len(statement), s.server.MaxPacket())
	}
	if len(s.text)+len(statement) > 2*s.limit() {
		if err := s.flush(ctx); err != nil {
			return err
		}
	}
	s.text, s.steps = append(append(s.text, ';'), statement...), append(s.steps, st)
	if st.warnings {
		s.text = append(s.text, ";SHOW WARNINGS"...)
	}
	return nil
}

func (s *script) exec(ctx context.Context, statement string) error {
	return s.add(ctx, []byte(statement), step{})
}

func (s *script) flush(ctx context.Context) error {
	if len(s.steps) == 0 {
		return nil
	}
	results, failure := s.session.Run(ctx, string(s.text[1:]))
	steps := s.steps
	if s.text, s.steps = s.text[:0], nil; cap(s.text) > 8*statementSize {
		s.text = nil
	}
	for _, st := range steps {
		need := 1
		if st.warnings {
			need = 2
		}
		if len(results) < need {
			if st.explain != nil && conn.Code(failure) != 0 && !conn.Transient(failure) {
				return explainReference(st.explain(ctx, failure))
			}
			break
		}
		if st.check != nil {
			if err := st.check(results[0], results[need-1].Rows); err != nil {
				return err
			}
		}
		results = results[need:]
	}
	return explainReference(failure)
}

// explainReference adds the way forward to the error of a foreign key, which is checked only during a cascade.
func explainReference(err error) error {
	if conn.Is(err, mysql.ER_ROW_IS_REFERENCED_2, mysql.ER_NO_REFERENCED_ROW_2) {
		return fmt.Errorf("%w; a cascade is held up by a foreign key of the target whose other table is not in step; sync that table too, or drop the key", err)
	}
	return err
}

// stream runs a query after the statements so far.
func (s *script) stream(ctx context.Context, query []byte, each func(row [][]byte) error) error {
	if err := s.flush(ctx); err != nil {
		return err
	}
	return s.session.Stream(ctx, string(query), each)
}

// list writes statements of the form head, items, tail, as many as it takes.
type list struct {
	head, separator, tail string
	most                  int // items in a statement; 0 for as many as fit
	// item appends the i-th item.
	item func(to []byte, i int) ([]byte, error)
	// send takes a statement with the items from first up to end.
	send func(statement []byte, first, end int) error
}

func (l list) write(items, size int) error {
	var statement []byte
	for first := 0; first < items; {
		statement = append(statement[:0], l.head...)
		end := first
		for ; end < items && (end == first || (len(statement) < size && end-first != l.most)); end++ {
			if end > first {
				statement = append(statement, l.separator...)
			}
			var err error
			if statement, err = l.item(statement, end); err != nil {
				return err
			}
		}
		if err := l.send(append(statement, l.tail...), first, end); err != nil {
			return err
		}
		first = end
	}
	return nil
}
