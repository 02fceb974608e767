// Package read streams the rows of a query. Many rows come over MySQL's binary protocol: the
// text protocol rounds a FLOAT, and printing a DOUBLE triples the server's work. Few
// rows come as text, which takes one round trip in place of two. The cells are the same.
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
	// ScanFew is Scan for a small result that has no FLOAT or DOUBLE.
	ScanFew(ctx context.Context, query string, each func(row.Row) error) error
	// Warned reports whether the server had a warning that may be about the values of the last scan.
	Warned() bool
	Exec(ctx context.Context, statement string) error
	Close()
}

// ErrIncomplete says that the server could not compute a value in full, and sent something else.
var ErrIncomplete = errors.New("a value outgrew what the server may compute; raise its max_allowed_packet")

// concatLimit bounds the server's memory for the digest of one range.
const concatLimit = 64 << 20

// All returns every row of a small result that has no FLOAT or DOUBLE.
func All(ctx context.Context, r Reader, query string) ([][]row.Cell, error) {
	var rows [][]row.Cell
	err := r.ScanFew(ctx, query, func(r row.Row) error {
		rows = append(rows, slices.Clone(r).Cells(nil))
		return nil
	})
	return rows, err
}

// aboutNames are the warnings that 8.x gives for naming a character set or collation that it has deprecated.
var aboutNames = []uint64{mysql.ER_WARN_DEPRECATED_SYNTAX, 3719, 3778, 4079}

// judge looks at the warnings that the server lists, of so many in all.
func judge(listed []uint64, count int) (warned bool, err error) {
	if slices.Contains(listed, mysql.ER_WARN_ALLOWED_PACKET_OVERFLOWED) || slices.Contains(listed, mysql.ER_CUT_VALUE_GROUP_CONCAT) {
		return true, ErrIncomplete
	}
	return count > len(listed) || slices.ContainsFunc(listed, func(code uint64) bool { return !slices.Contains(aboutNames, code) }), nil
}
