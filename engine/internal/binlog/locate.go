package binlog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
)

// Reasons why a position cannot be resumed.
var (
	ErrPurged      = errors.New("the source's binlog has been purged or reset past the stored position")
	ErrOtherSource = errors.New("the stored position belongs to another source server, and this one's GTIDs do not cover it")
)

// Log is the extent of a source's binlog at one moment.
type Log struct {
	End    position.Position
	source *conn.DB
	job    job.Job
	files  []position.Position
	purged position.Position
	began  map[string]uint32
}

// Inspect reads what binlog the source has now.
func Inspect(ctx context.Context, source *conn.DB, j job.Job) (*Log, error) {
	end, err := position.Current(ctx, source)
	if err != nil {
		return nil, err
	}
	files, err := position.Files(ctx, source)
	if err != nil {
		return nil, err
	}
	purged, err := source.Records(ctx, "SELECT @@global.gtid_purged AS gtids")
	if err != nil {
		return nil, err
	}
	l := &Log{source: source, job: j, files: files, purged: position.Position{GTIDs: purged[0]["gtids"]}, began: map[string]uint32{}}
	l.End, err = l.Date(ctx, end)
	return l, err
}

// Date adds to a position when the file of that name was begun.
func (l *Log) Date(ctx context.Context, at position.Position) (position.Position, error) {
	if at.Began = l.began[at.File]; at.Began != 0 {
		return at, nil
	}
	stream, err := Open(ctx, l.source, l.job, position.Position{Server: at.Server, File: at.File, Offset: firstOffset}, nil)
	if err != nil {
		return at, err
	}
	defer stream.Close()
	for at.Began == 0 {
		pieces, err := stream.Take(ctx, time.Second)
		if err != nil {
			return at, err
		}
		if len(pieces) > 0 {
			at.Began = pieces[0].End.Began
		}
	}
	l.began[at.File] = at.Began
	return at, nil
}

// Resume is a stored position in the form in which this server can stream from it.
func (l *Log) Resume(ctx context.Context, stored position.Position) (position.Position, error) {
	byGTID := position.Position{Server: l.End.Server, GTIDs: stored.GTIDs}
	sameServer := stored.Server == l.End.Server
	executed := l.source.Server.On("gtid_mode") && stored.GTIDs != "" && l.End.Set().Contain(stored.Set())
	hasFile := slices.ContainsFunc(l.files, func(end position.Position) bool { return end.File == stored.File && end.Offset >= stored.Offset })
	if sameServer && hasFile && stored.Began != 0 {
		now, err := l.Date(ctx, stored)
		if err != nil {
			return stored, err
		}
		hasFile = now.Began == stored.Began
	}
	switch {
	case sameServer && hasFile && (executed || stored.GTIDs == "" || !l.source.Server.On("gtid_mode")):
		return stored, nil
	case executed && byGTID.Covers(l.purged):
		return byGTID, nil
	case sameServer || executed:
		return stored, fmt.Errorf("%w (%s; the oldest file is %s)", ErrPurged, stored, l.files[0].File)
	}
	return stored, fmt.Errorf("%w (%s on server %s)", ErrOtherSource, stored, stored.Server)
}

// Earliest is a position from which a stream reaches all that follows any of these resumed ones.
func (l *Log) Earliest(ctx context.Context, positions []position.Position) (position.Position, error) {
	earliest := positions[0]
	for _, other := range positions[1:] {
		switch {
		case other.Covers(earliest):
		case earliest.Covers(other):
			earliest = other
		default:
			common, err := l.source.Records(ctx, fmt.Sprintf("SELECT GTID_SUBTRACT(%s, GTID_SUBTRACT(%[1]s, %s)) AS gtids",
				conn.Text(earliest.GTIDs), conn.Text(other.GTIDs)))
			if err != nil {
				return earliest, err
			}
			earliest = position.Position{Server: l.End.Server, GTIDs: common[0]["gtids"]}
		}
	}
	return earliest, nil
}

// Locate finds where a mode that does not copy begins.
func (l *Log) Locate(ctx context.Context, s job.Snapshot) (position.Position, error) {
	switch {
	case s.Mode == job.Never:
		return l.scan(ctx, l.files[0], func(*Piece) bool { return true })
	case s.Mode == job.Timestamp:
		return l.locateTime(ctx, s.Time)
	case s.Mode != job.SpecificOffset:
		return l.End, nil
	case s.GTIDs != "":
		start := position.Position{Server: l.End.Server, GTIDs: s.GTIDs}
		if err := start.Check(); err != nil {
			return start, err
		}
		if !l.source.Server.On("gtid_mode") || !l.End.Covers(start) {
			return start, fmt.Errorf("the source has not executed the GTID set %s, or has GTIDs off", s.GTIDs)
		}
		return l.Resume(ctx, start)
	}
	wanted := position.Position{Server: l.End.Server, File: s.File, Offset: max(firstOffset, uint64(s.Offset))}
	file := slices.IndexFunc(l.files, func(end position.Position) bool { return end.File == s.File && end.Offset >= wanted.Offset })
	if file < 0 {
		return wanted, fmt.Errorf("the source's binlog has no position %s; it runs from %s to %s", wanted, l.files[0].File, l.End)
	}
	// An offset inside a transaction takes all of it, as half of one cannot be read.
	return l.scan(ctx, l.files[file], func(p *Piece) bool { return !wanted.Covers(p.End) })
}

func (l *Log) locateTime(ctx context.Context, when time.Time) (position.Position, error) {
	for _, file := range slices.Backward(l.files) {
		start, err := l.Date(ctx, file)
		if err != nil {
			return start, err
		}
		if int64(start.Began) < when.Unix() || file == l.files[0] {
			// Events carry whole seconds, so the second that holds the time is taken whole.
			return l.scan(ctx, file, func(p *Piece) bool { return p.Time.Unix() >= when.Unix() })
		}
	}
	return l.End, nil
}

// scan reads from the start of a file to just before the first transaction that
// stop accepts. Reading from the start gives the position its exact GTIDs.
func (l *Log) scan(ctx context.Context, file position.Position, stop func(*Piece) bool) (position.Position, error) {
	file.Offset = firstOffset
	return l.Walk(ctx, file, nil, func(p *Piece) (bool, error) { return p.Time.IsZero() || !stop(p), nil })
}

// Walk passes over pieces for as long as visit says so, up to the log's end, and returns where it stands then.
func (l *Log) Walk(ctx context.Context, from position.Position, subscriptions []Subscription, visit func(*Piece) (bool, error)) (position.Position, error) {
	cursor := NewCursor(from)
	if cursor.Reached(l.End) {
		return from, nil
	}
	stream, err := Open(ctx, l.source, l.job, from, subscriptions)
	if err != nil {
		return from, err
	}
	defer stream.Close()
	for {
		pieces, err := stream.Take(ctx, time.Second)
		if err != nil {
			return from, err
		}
		for _, piece := range pieces {
			if onward, err := visit(piece); err != nil || !onward {
				return cursor.Position(), err
			}
			if cursor.Advance(piece); cursor.Reached(l.End) {
				return cursor.Position(), nil
			}
		}
	}
}
