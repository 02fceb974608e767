package values

import (
	"encoding/binary"
	"errors"
	"slices"
)

// Row holds a value for each column of the source table. NULL is nil.
type Row [][]byte

// Absent stands for a column that a MINIMAL or NOBLOB row image leaves out.
var Absent = make([]byte, 0, 1)

// IsAbsent reports whether the value is [Absent] itself, and not just empty.
func IsAbsent(value []byte) bool {
	return len(value) == 0 && cap(value) == 1 && &value[:1][0] == &Absent[:1][0]
}

// Partial reports whether a column is absent.
func (r Row) Partial() bool { return slices.ContainsFunc(r, IsAbsent) }

// Size is about how much memory the row takes.
func (r Row) Size() int {
	const sliceHeader = 24
	size := len(r) * sliceHeader
	for _, value := range r {
		size += len(value)
	}
	return size
}

// Clone copies the row into memory of its own.
func (r Row) Clone() Row {
	clone, _, _ := Decode(r.Append(make([]byte, 0, r.Size()-len(r)*20)))
	return clone
}

// Marks that stand before each value in the stored form, which is part of the progress format.
const (
	markNull = iota
	markAbsent
	markValue // plus the value's length
)

// Append writes the row in its stored form. A nil row has no columns.
func (r Row) Append(to []byte) []byte {
	to = binary.AppendUvarint(to, uint64(len(r)))
	for _, value := range r {
		to = AppendValue(to, value)
	}
	return to
}

// AppendValue writes one value so that no other sequence of values gives the same bytes.
func AppendValue(to, value []byte) []byte {
	switch {
	case value == nil:
		return append(to, markNull)
	case IsAbsent(value):
		return append(to, markAbsent)
	}
	return append(binary.AppendUvarint(to, uint64(len(value))+markValue), value...)
}

var errDamaged = errors.New("a stored row is damaged")

// Decode reads one row from the front of its stored form. The values point into it.
func Decode(stored []byte) (row Row, rest []byte, err error) {
	columns, n := binary.Uvarint(stored)
	if n <= 0 || columns > uint64(len(stored)) {
		return nil, nil, errDamaged
	}
	rest = stored[n:]
	if columns > 0 {
		row = make(Row, columns)
	}
	for i := range row {
		mark, n := binary.Uvarint(rest)
		if n <= 0 || mark > uint64(len(rest)-n)+markValue {
			return nil, nil, errDamaged
		}
		switch rest = rest[n:]; mark {
		case markNull:
		case markAbsent:
			row[i] = Absent
		default:
			length := mark - markValue
			row[i], rest = rest[:length:length], rest[length:]
		}
	}
	return row, rest, nil
}
