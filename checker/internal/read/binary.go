package read

import (
	"encoding/binary"
	"math"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// field is how a result column arrives.
type field struct {
	kind  row.Kind // Natural for an unsigned integer, and Negative for a signed one
	width int      // in the binary protocol; 0 if each value states its own
}

var wireTypes = map[byte]field{
	mysql.MYSQL_TYPE_TINY: {row.Negative, 1}, mysql.MYSQL_TYPE_SHORT: {row.Negative, 2}, mysql.MYSQL_TYPE_YEAR: {row.Negative, 2},
	mysql.MYSQL_TYPE_INT24: {row.Negative, 4}, mysql.MYSQL_TYPE_LONG: {row.Negative, 4}, mysql.MYSQL_TYPE_LONGLONG: {row.Negative, 8},
	mysql.MYSQL_TYPE_FLOAT: {row.Float, 4}, mysql.MYSQL_TYPE_DOUBLE: {row.Float, 8},
	mysql.MYSQL_TYPE_DATE: {kind: row.Moment}, mysql.MYSQL_TYPE_DATETIME: {kind: row.Moment}, mysql.MYSQL_TYPE_TIMESTAMP: {kind: row.Moment},
	mysql.MYSQL_TYPE_TIME: {kind: row.Clock},
}

func fieldOf(described *mysql.Field) field {
	f, known := wireTypes[described.Type]
	switch {
	case !known:
		f.kind = row.Bytes
	case f.kind == row.Negative && described.Flag&mysql.UNSIGNED_FLAG != 0:
		f.kind = row.Natural
	}
	return f
}

// appendBinaryRow translates a row packet of the binary protocol.
func appendBinaryRow(r row.Row, packet []byte, fields []field) (row.Row, error) {
	const unusedBits = 2
	at := 1 + (len(fields)+unusedBits+7)/8
	if at > len(packet) || packet[0] != mysql.OK_HEADER {
		return r, mysql.ErrMalformPacket
	}
	for i, f := range fields {
		if bit := uint(i + unusedBits); packet[1+bit/8]&(1<<(bit%8)) != 0 {
			r = r.Append(row.Null, nil)
			continue
		}
		size := f.width
		if size == 0 {
			if at < len(packet) && packet[at] < longLength { // the usual case, spared a call
				at, size = at+1, int(packet[at])
			} else {
				prefix, length := lengthPrefix(packet[at:])
				at, size = at+prefix, length
			}
		}
		if size < 0 || size > len(packet)-at {
			return r, mysql.ErrMalformPacket
		}
		data := packet[at : at+size]
		switch at += size; {
		case f.width == 0:
			r = r.Append(f.kind, data)
		case f.kind == row.Natural:
			r = r.AppendUint(word(data))
		case f.kind == row.Negative:
			spare := uint(64-8*size) % 64
			r = r.AppendInt(int64(word(data)<<spare) >> spare)
		case size == 4:
			r = r.AppendFloat(float64(math.Float32frombits(uint32(word(data)))))
		default:
			r = r.AppendFloat(math.Float64frombits(word(data)))
		}
	}
	return r, nil
}

func word(data []byte) uint64 {
	switch len(data) {
	case 8:
		return binary.LittleEndian.Uint64(data)
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	}
	return uint64(data[0])
}

// longLength is the least first byte that is not a length by itself.
const longLength = 0xfb

// lengthPrefix gives the size of a value's length, and that length; the latter is negative if it is cut off.
func lengthPrefix(data []byte) (prefix, length int) {
	var padded [9]byte
	copy(padded[:], data)
	n, _, prefix := mysql.LengthEncodedInt(padded[:])
	if prefix > len(data) {
		return 0, -1
	}
	return prefix, int(n)
}
