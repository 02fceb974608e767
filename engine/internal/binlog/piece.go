package binlog

import (
	"slices"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/google/uuid"

	"github.com/rowtally/rowtally/engine/internal/values"
	"github.com/rowtally/rowtally/engine/position"
)

// Piece is a source transaction, or a part of one too large to hold. Between
// transactions, an empty piece reports that the binlog has moved on.
type Piece struct {
	Start position.Position // of the transaction; neither position has GTIDs
	End   position.Position // zero unless this is the transaction's last piece
	GTID  GTID
	Time  time.Time // zero between transactions

	Changes    []Change
	Statements []Statement
	// Split says that the transaction comes in several pieces, so its savepoints matter.
	Split bool
	// Own says that the transaction wrote Rowtally's progress.
	Own bool

	// XID names an XA transaction. Its changes wait until a piece resolves it.
	XID     string
	Resolve Resolution

	earlier string // GTIDs of the files before this one
	size    int
}

// Ends reports whether no transaction is open after the piece.
func (p *Piece) Ends() bool { return p.End.File != "" }

// Idle reports whether the piece holds nothing to apply or to look at.
func (p *Piece) Idle() bool {
	return len(p.Changes) == 0 && len(p.Statements) == 0 && p.Resolve == Unresolved
}

// Size is about how much memory the piece takes.
func (p *Piece) Size() int { return p.size + 256 }

// Resolution is the fate of an XA transaction.
type Resolution uint8

// The fates.
const (
	Unresolved Resolution = iota
	Commit
	Rollback
)

// Change is a changed row, or a step of a split transaction.
type Change struct {
	Table int // the subscription's ID
	// Before is nil for an insert, and After for a delete.
	Before, After values.Row
	// Cascades says that the session had its foreign-key checks on.
	Cascades bool
	// Statement is the same, and not 0, for the changes of one statement.
	Statement int

	// Savepoint, if not 0, makes this a step: it sets that savepoint or, with Undo, returns to it.
	Savepoint int
	Undo      bool
}

// GTID names a transaction. Number is 0 when the source has GTIDs off.
type GTID struct {
	Server uuid.UUID
	Tag    mysql.Tag
	Number int64
}

// Mark is a position made ready to be compared with many transactions.
type Mark struct {
	at  position.Position
	set mysql.MysqlGTIDSet
}

// NewMark returns the mark of a position.
func NewMark(at position.Position) Mark { return Mark{at: at, set: *at.Set()} }

// Includes reports whether the piece's transaction lies before the mark.
func (m Mark) Includes(p *Piece) bool {
	if m.at.Comparable(p.Start) && !p.Start.Covers(m.at) {
		return true
	}
	_, found := slices.BinarySearchFunc(m.set[p.GTID.Server][p.GTID.Tag], p.GTID.Number, func(span mysql.Interval, n int64) int {
		switch {
		case span.Stop <= n:
			return -1
		case span.Start > n:
			return 1
		}
		return 0
	})
	return found
}

// Cursor is the position after the pieces that it has been given.
type Cursor struct {
	at  position.Position
	set *mysql.MysqlGTIDSet
}

// NewCursor returns a cursor at that position.
func NewCursor(at position.Position) *Cursor { return &Cursor{at: at, set: at.Set()} }

// Advance moves past a piece, if it ends a transaction.
func (c *Cursor) Advance(p *Piece) {
	if !p.Ends() {
		return
	}
	if !c.at.Comparable(p.End) || p.End.Covers(c.at) {
		c.at = p.End
	}
	if p.GTID.Number > 0 {
		c.set.AddGTIDWithTag(p.GTID.Server, p.GTID.Tag, p.GTID.Number)
	}
	if p.earlier != "" {
		_ = c.set.Update(p.earlier) // the library has just printed it
	}
}

// Reached reports whether the cursor is at or past an offset in its server's files.
func (c *Cursor) Reached(at position.Position) bool { return c.at.Comparable(at) && c.at.Covers(at) }

// Offset is where the cursor stands in its server's files. It does not bring the GTIDs up to date.
func (c *Cursor) Offset() position.Position { return c.at }

// Position is where the cursor stands.
func (c *Cursor) Position() position.Position {
	at := c.at
	at.GTIDs = c.set.String()
	return at
}
