// Package row is the checker's own form of a row. Every cell carries its kind
// and length, so two rows are the same bytes exactly when they hold the same values.
package row

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
)

// Kind says how a cell's data is spelled.
type Kind byte

// The kinds of cell. Numbers take eight bytes, whatever their column's width.
const (
	Null Kind = iota
	Natural
	Negative
	Float
	Moment // a date with its time as the binary protocol sends it, trailing zero fields left off
	Clock  // a TIME, likewise
	Bytes
)

// Row is a sequence of cells.
type Row []byte

// Cell is one value. Its data points into the row.
type Cell struct {
	Kind Kind
	Data []byte
}

// Append adds a cell.
func (r Row) Append(kind Kind, data []byte) Row {
	return append(binary.AppendUvarint(append(r, byte(kind)), uint64(len(data))), data...)
}

// AppendUint adds an unsigned integer.
func (r Row) AppendUint(n uint64) Row { return r.appendWord(Natural, n) }

// AppendInt adds a signed integer.
func (r Row) AppendInt(n int64) Row {
	if n < 0 {
		return r.appendWord(Negative, uint64(n))
	}
	return r.appendWord(Natural, uint64(n))
}

// AppendFloat adds every bit of a number, the sign of zero included.
func (r Row) AppendFloat(f float64) Row { return r.appendWord(Float, math.Float64bits(f)) }

func (r Row) appendWord(kind Kind, word uint64) Row {
	return binary.LittleEndian.AppendUint64(append(r, byte(kind), 8), word)
}

// Next splits off the first cell.
func (r Row) Next() (Cell, Row) {
	size, width := binary.Uvarint(r[1:])
	end := 1 + width + int(size)
	return Cell{Kind(r[0]), r[1+width : end]}, r[end:]
}

// Cut splits the row after n cells.
func (r Row) Cut(n int) (head, tail Row) {
	tail = r
	for range n {
		_, tail = tail.Next()
	}
	return r[:len(r)-len(tail)], tail
}

// Cells appends the row's cells to a list.
func (r Row) Cells(cells []Cell) []Cell {
	for len(r) > 0 {
		var cell Cell
		cell, r = r.Next()
		cells = append(cells, cell)
	}
	return cells
}

// Float is the value of a cell of that kind.
func (c Cell) Float() float64 { return math.Float64frombits(binary.LittleEndian.Uint64(c.Data)) }

// Text spells the cell so that MySQL reads it back unchanged. Times get six decimals.
func (c Cell) Text() string {
	var d [12]byte
	copy(d[:], c.Data)
	switch c.Kind {
	case Natural:
		return strconv.FormatUint(binary.LittleEndian.Uint64(d[:]), 10)
	case Negative:
		return strconv.FormatInt(int64(binary.LittleEndian.Uint64(d[:])), 10)
	case Float:
		return strconv.FormatFloat(c.Float(), 'e', -1, 64)
	case Moment:
		return fmt.Sprintf("%04d-%02d-%02d %02d:%02d:%02d.%06d",
			binary.LittleEndian.Uint16(d[:]), d[2], d[3], d[4], d[5], d[6], binary.LittleEndian.Uint32(d[7:]))
	case Clock:
		sign := ""
		if d[0] != 0 {
			sign = "-"
		}
		hours := binary.LittleEndian.Uint32(d[1:])*24 + uint32(d[5])
		return fmt.Sprintf("%s%02d:%02d:%02d.%06d", sign, hours, d[6], d[7], binary.LittleEndian.Uint32(d[8:]))
	}
	return string(c.Data)
}
