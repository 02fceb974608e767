package binlog

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/replication"
	"github.com/google/uuid"

	"github.com/rowtally/rowtally/engine/internal/sqltext"
	"github.com/rowtally/rowtally/engine/position"
	"github.com/rowtally/rowtally/engine/schema"
)

// pieceSize is the memory at which a transaction is handed over in parts.
const pieceSize = 8 << 20

// wholeTransaction is the savepoint at the start of every transaction.
const wholeTransaction = 1

// assembler gathers events into pieces.
type assembler struct {
	subscribers map[schema.Name][]*subscriber
	stateDB     string
	withGTIDs   bool
	decoder     *decoder
	emit        func(*Piece) error

	at     position.Position // the end of the last event
	next   unread
	bodies map[*replication.RowsEvent]undecoded

	open       *Piece // nil between transactions
	begun      bool   // the open transaction has had its BEGIN
	savepoints map[string]int
	lastSave   int
	statements int // that have ended
}

// keepBody is the library's hook for rows events: rows are decoded later, if at all.
func (a *assembler) keepBody(event *replication.RowsEvent, data []byte) error {
	at, err := event.DecodeHeader(data)
	a.bodies[event] = undecoded{data, at}
	return err
}

// take reads the next event of the stream.
func (a *assembler) take(event io.Reader) error {
	header, start := &a.next, a.at
	if err := header.read(event); err != nil {
		return &EventError{At: start, Cause: err}
	}
	if header.LogPos != 0 && header.Flags&replication.LOG_EVENT_ARTIFICIAL_F == 0 && header.EventType != replication.HEARTBEAT_EVENT {
		// Offsets in events are 32 bits wide, and a large transaction can carry a file past that.
		if a.at.Offset = start.Offset&^math.MaxUint32 | uint64(header.LogPos); a.at.Offset+math.MaxInt32 < start.Offset {
			a.at.Offset += 1 << 32
		}
		start.Offset = a.at.Offset - uint64(header.EventSize)
	}
	if err := a.decoder.decode(header, func(decoded *replication.BinlogEvent) error { return a.handle(decoded, start) }); err != nil {
		return &EventError{At: start, Cause: err}
	}
	return nil
}

// EventError is an event that cannot be followed.
type EventError struct {
	At    position.Position
	Cause error
}

func (e *EventError) Error() string { return fmt.Sprintf("at binlog position %s: %v", e.At, e.Cause) }
func (e *EventError) Unwrap() error { return e.Cause }

func (a *assembler) handle(event *replication.BinlogEvent, start position.Position) error {
	switch e := event.Event.(type) {
	case *replication.RotateEvent:
		// A transaction that is open here was cut off by a crash of the source.
		if a.open != nil && a.open.Split {
			return errors.New("the file ends inside a transaction")
		}
		a.open = nil
		a.at = position.Position{Server: a.at.Server, File: string(e.NextLogName), Offset: e.Position}
		return nil
	case *replication.FormatDescriptionEvent:
		a.at.Began = event.Header.Timestamp
		return a.emit(&Piece{Start: a.at, End: a.at})
	case *replication.PreviousGTIDsEvent:
		piece := &Piece{Start: start, End: a.at}
		if a.withGTIDs {
			piece.earlier = e.GTIDSets
		}
		return a.emit(piece)
	case *replication.HeartbeatEvent:
		if a.open != nil || e.Filename != a.at.File {
			return nil
		}
		// With GTIDs, a heartbeat stands for the transactions that the source left out.
		start, a.at.Offset = a.at, max(a.at.Offset, e.Offset, uint64(event.Header.LogPos))
		return a.emit(&Piece{Start: start, End: a.at})
	case *replication.GTIDEvent:
		return a.begin(event.Header, start, e)
	case *replication.GtidTaggedLogEvent:
		return a.begin(event.Header, start, &e.GTIDEvent)
	}
	if slices.Contains(harmless, event.Header.EventType) || event.Header.Flags&replication.LOG_EVENT_IGNORABLE_F != 0 {
		return nil
	}
	if event.Header.EventType == replication.INCIDENT_EVENT {
		return errors.New("the source logged an incident, which says that changes are missing from its binlog; pass --recopy '*'")
	}
	if a.open == nil {
		return errors.New("this is not the start of a transaction")
	}
	return a.inTransaction(event)
}

// harmless lists the events that change no row by themselves.
var harmless = []replication.EventType{
	replication.STOP_EVENT, replication.INTVAR_EVENT, replication.RAND_EVENT, replication.USER_VAR_EVENT,
	replication.ROWS_QUERY_EVENT, replication.BEGIN_LOAD_QUERY_EVENT, replication.APPEND_BLOCK_EVENT,
	replication.DELETE_FILE_EVENT, replication.TRANSACTION_CONTEXT_EVENT, replication.VIEW_CHANGE_EVENT,
	replication.TABLE_MAP_EVENT,
}

func (a *assembler) begin(header *replication.EventHeader, start position.Position, e *replication.GTIDEvent) error {
	if a.open != nil {
		return errors.New("a transaction begins inside another")
	}
	a.open = &Piece{Start: start, Time: time.Unix(int64(header.Timestamp), 0), GTID: GTID{Server: uuid.UUID(e.SID), Tag: e.Tag, Number: e.GNO}}
	a.begun, a.lastSave = false, wholeTransaction
	clear(a.savepoints)
	return nil
}

func (a *assembler) inTransaction(event *replication.BinlogEvent) error {
	switch e := event.Event.(type) {
	case *replication.RowsEvent:
		return a.rows(e)
	case *replication.XIDEvent:
		return a.end()
	case *replication.QueryEvent:
		return a.query(event.Header, e)
	case *replication.ExecuteLoadQueryEvent:
		a.open.Statements = append(a.open.Statements, loadStatement(event.RawData, e))
		return nil
	case *replication.GenericEvent:
		if event.Header.EventType == replication.XA_PREPARE_LOG_EVENT && len(e.Data) > 0 {
			if onePhase := e.Data[0] != 0; onePhase {
				a.open.Resolve = Commit
			}
			return a.end()
		}
	}
	return fmt.Errorf("an event of the unknown type %d may have changed a synced table; pass --recopy '*' to go on past it", event.Header.EventType)
}

func (a *assembler) rows(event *replication.RowsEvent) error {
	body := a.bodies[event]
	delete(a.bodies, event)
	a.open.Own = a.open.Own || string(event.Table.Schema) == a.stateDB
	for _, s := range a.subscribers[schema.Name{Database: string(event.Table.Schema), Table: string(event.Table.Table)}] {
		if !s.after.Includes(a.open) {
			if err := s.changes(event, body, a.statements+1, a.open); err != nil {
				return err
			}
		}
	}
	if event.Rows = nil; event.Flags&replication.RowsEventStmtEndFlag != 0 {
		a.statements++
	}
	if a.open.size < pieceSize {
		return nil
	}
	part := a.open
	if !part.Split {
		part.Split, part.Changes = true, slices.Insert(part.Changes, 0, Change{Savepoint: wholeTransaction})
	}
	a.open = &Piece{Start: part.Start, GTID: part.GTID, Time: part.Time, Split: true, Own: part.Own, XID: part.XID}
	return a.emit(part)
}

func (a *assembler) query(header *replication.EventHeader, event *replication.QueryEvent) error {
	if string(event.Query) == "BEGIN" {
		a.begun = true
		return nil
	}
	// The server spells these statements itself, so their first bytes tell them apart.
	text := string(event.Query[:min(len(event.Query), 1024)])
	words := sqltext.Scan(text, sqltext.Dialect{ANSIQuotes: true})
	switch {
	case text == "COMMIT":
		return a.end()
	case text == "ROLLBACK":
		a.undo(wholeTransaction)
		return a.end()
	case words.Starts("SAVEPOINT"):
		a.lastSave++
		a.savepoints[strings.ToLower(words.At(1).Value)] = a.lastSave
		a.open.Changes = append(a.open.Changes, Change{Savepoint: a.lastSave})
	case words.Starts("ROLLBACK", "TO"):
		// A savepoint set before the transaction's first write is not logged.
		a.undo(cmp.Or(a.savepoints[strings.ToLower(words.At(2).Value)], wholeTransaction))
	case words.Starts("XA"):
		return a.xa(words.At(1), words.From(2).String())
	default:
		a.open.Statements = append(a.open.Statements, newStatement(header, event))
		if a.open.size += len(event.Query); !a.begun {
			return a.end()
		}
	}
	return nil
}

func (a *assembler) xa(verb sqltext.Token, xid string) error {
	switch a.open.XID = xid; {
	case verb.Is("START"):
		a.begun = true
	case verb.Is("COMMIT"):
		a.open.Resolve = Commit
		return a.end()
	case verb.Is("ROLLBACK"):
		a.open.Resolve = Rollback
		return a.end()
	}
	return nil
}

// undo drops the changes since a savepoint. If they have been handed over, the reader must undo them.
func (a *assembler) undo(savepoint int) {
	changes := a.open.Changes
	if at := slices.IndexFunc(changes, func(c Change) bool { return c.Savepoint == savepoint }); at >= 0 {
		a.open.Changes = changes[:at+1]
	} else if a.open.Changes = nil; a.open.Split {
		a.open.Changes = []Change{{Savepoint: savepoint, Undo: true}}
	}
}

func (a *assembler) end() error {
	piece := a.open
	if !piece.Split {
		piece.Changes = slices.DeleteFunc(piece.Changes, func(c Change) bool { return c.Savepoint != 0 })
	}
	piece.End, a.open = a.at, nil
	return a.emit(piece)
}
