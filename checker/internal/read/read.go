// Package read streams the rows of a query, over MySQL's binary protocol: the
// text protocol rounds a FLOAT, and printing a DOUBLE triples the server's work.
package read

import (
	"context"
	"errors"
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// Reader is one connection. It uses UTC, and leaves strings in their column's character set.
type Reader interface {
	// Scan passes each row to each, which must not keep it. The error is
	// [ErrIncomplete] if the server cut a value short. After any other, close the reader.
	Scan(ctx context.Context, query string, each func(row.Row) error) error
	// Warned reports whether the server had any warning about the last scan. It lists only the first few.
	Warned() bool
	Exec(ctx context.Context, statement string) error
	Close()
}

// ErrIncomplete says that the server could not compute a value in full, and sent something else.
var ErrIncomplete = errors.New("a value outgrew what the server may compute; raise its max_allowed_packet")

// concatLimit bounds the server's memory for the digest of one range.
const concatLimit = 64 << 20

// All returns every row of a small result.
func All(ctx context.Context, r Reader, query string) ([][]row.Cell, error) {
	var rows [][]row.Cell
	err := r.Scan(ctx, query, func(r row.Row) error {
		rows = append(rows, slices.Clone(r).Cells(nil))
		return nil
	})
	return rows, err
}

func checkWarning(code uint64) error {
	if code == mysql.ER_WARN_ALLOWED_PACKET_OVERFLOWED || code == mysql.ER_CUT_VALUE_GROUP_CONCAT {
		return ErrIncomplete
	}
	return nil
}
