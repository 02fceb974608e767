// Package position names places in a source's binlog.
package position

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/conn"
)

// Position is a place between two transactions.
type Position struct {
	Server string `json:"server,omitempty"` // UUID of the server whose files these are
	File   string `json:"file,omitempty"`
	Offset uint64 `json:"offset,omitempty"`
	// Began is when File was opened, in Unix seconds, if known. It tells the
	// file from one of the same name after the binlog was reset.
	Began uint32 `json:"began,omitempty"`
	// GTIDs are the transactions before the place; empty when the server has GTIDs off.
	GTIDs string `json:"gtids,omitempty"`
}

// IsZero reports whether the position names no place.
func (p Position) IsZero() bool { return p.File == "" && p.GTIDs == "" }

func (p Position) String() string {
	if p.File == "" {
		return cmp.Or(p.GTIDs, "none")
	}
	return fmt.Sprintf("%s:%d", p.File, p.Offset)
}

// Comparable reports whether both are offsets into one server's files.
func (p Position) Comparable(other Position) bool {
	return p.Server == other.Server && p.File != "" && other.File != ""
}

// Covers reports whether everything before other lies before p as well.
func (p Position) Covers(other Position) bool {
	switch {
	case other.IsZero():
		return true
	case p.Comparable(other):
		// File numbers grow past their zero padding.
		return cmp.Or(cmp.Compare(len(p.File), len(other.File)), cmp.Compare(p.File, other.File), cmp.Compare(p.Offset, other.Offset)) >= 0
	}
	return other.GTIDs != "" && p.Set().Contain(other.Set())
}

// Merge is the place after everything before p and everything before other.
func (p Position) Merge(other Position) Position {
	merged := p
	switch {
	case p.Covers(other):
	case other.Covers(p):
		merged = other
	default:
		merged = Position{Server: p.Server}
	}
	if p.GTIDs != other.GTIDs {
		set := p.Set()
		_ = set.Update(other.GTIDs) // both sets came from a server or passed Check
		merged.GTIDs = set.String()
	}
	return merged
}

// Check fails if the GTIDs are not a GTID set.
func (p Position) Check() error {
	if _, err := mysql.ParseMysqlGTIDSet(p.GTIDs); err != nil {
		return fmt.Errorf("%q is not a GTID set: %w", p.GTIDs, err)
	}
	return nil
}

// Set is the GTIDs, parsed.
func (p Position) Set() *mysql.MysqlGTIDSet {
	set := mysql.NewMysqlGTIDSet()
	_ = set.Update(p.GTIDs) // the set came from a server or passed Check
	return &set
}

// ErrNoBinlog says that the server writes no binlog.
var ErrNoBinlog = errors.New("the source writes no binlog; start it with --log-bin, --server-id and --binlog-format=ROW")

// StatusQuery shows the end of this server's binlog, and its filters.
func StatusQuery(server conn.Server) string {
	if server.AtLeast(80200) {
		return "SHOW BINARY LOG STATUS"
	}
	return "SHOW MASTER STATUS"
}

// Current is the end of the server's binlog. It is exact only for tables that
// are locked: the offset moves before InnoDB commits, and the GTIDs after.
func Current(ctx context.Context, db *conn.DB) (Position, error) {
	rows, err := db.Records(ctx, StatusQuery(db.Server))
	if err != nil {
		return Position{}, fmt.Errorf("read the source's binlog position: %w", err)
	}
	if len(rows) == 0 {
		return Position{}, ErrNoBinlog
	}
	p := Position{Server: db.Server.UUID, File: rows[0]["file"], Offset: uint64(max(0, rows[0].Int("position")))}
	if db.Server.On("gtid_mode") {
		p.GTIDs = strings.ReplaceAll(rows[0]["executed_gtid_set"], "\n", "")
	}
	return p, nil
}

// Files lists the end of each binlog file that the server still has, oldest first.
func Files(ctx context.Context, db *conn.DB) ([]Position, error) {
	rows, err := db.Records(ctx, "SHOW BINARY LOGS")
	if err != nil {
		return nil, fmt.Errorf("list the source's binlog files: %w", err)
	}
	files := make([]Position, len(rows))
	for i, row := range rows {
		files[i] = Position{Server: db.Server.UUID, File: row["log_name"], Offset: uint64(max(0, row.Int("file_size")))}
	}
	return files, nil
}
