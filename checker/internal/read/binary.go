package read

import (
	"encoding/binary"
	"math"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// field is how a result column arrives.
type field struct {
	wire     byte
	unsigned bool
}

// widths gives the bytes of each type of fixed size.
var widths = [256]int{
	mysql.MYSQL_TYPE_TINY: 1, mysql.MYSQL_TYPE_SHORT: 2, mysql.MYSQL_TYPE_YEAR: 2,
	mysql.MYSQL_TYPE_INT24: 4, mysql.MYSQL_TYPE_LONG: 4, mysql.MYSQL_TYPE_FLOAT: 4,
	mysql.MYSQL_TYPE_LONGLONG: 8, mysql.MYSQL_TYPE_DOUBLE: 8,
}

// appendBinaryRow translates a row packet of the binary protocol.
func appendBinaryRow(r row.Row, packet []byte, fields []field) (row.Row, error) {
	const unusedBits = 2
	at := 1 + (len(fields)+unusedBits+7)/8
	if at > len(packet) || packet[0] != mysql.OK_HEADER {
		return r, mysql.ErrMalformPacket
	}
	nulls, rest := packet[1:at], packet[at:]
	for i, f := range fields {
		if bit := uint(i + unusedBits); nulls[bit/8]&(1<<(bit%8)) != 0 {
			r = r.Append(row.Null, nil)
			continue
		}
		start, size := 0, widths[f.wire]
		if size == 0 {
			start, size = lengthPrefix(rest)
		}
		if size < 0 || size > len(rest)-start {
			return r, mysql.ErrMalformPacket
		}
		r, rest = f.append(r, rest[start:start+size]), rest[start+size:]
	}
	return r, nil
}

// lengthPrefix gives the size of a value's length, and that length; the latter is negative if it is cut off.
func lengthPrefix(data []byte) (prefix, length int) {
	if len(data) > 0 && data[0] < 0xfb {
		return 1, int(data[0])
	}
	var padded [9]byte
	copy(padded[:], data)
	n, _, prefix := mysql.LengthEncodedInt(padded[:])
	if prefix > len(data) {
		return 0, -1
	}
	return prefix, int(n)
}

func (f field) append(r row.Row, data []byte) row.Row {
	var word uint64
	switch f.wire {
	case mysql.MYSQL_TYPE_TINY:
		word = uint64(data[0])
	case mysql.MYSQL_TYPE_SHORT, mysql.MYSQL_TYPE_YEAR:
		word = uint64(binary.LittleEndian.Uint16(data))
	case mysql.MYSQL_TYPE_INT24, mysql.MYSQL_TYPE_LONG:
		word = uint64(binary.LittleEndian.Uint32(data))
	case mysql.MYSQL_TYPE_LONGLONG:
		word = binary.LittleEndian.Uint64(data)
	case mysql.MYSQL_TYPE_FLOAT:
		return r.AppendFloat(float64(math.Float32frombits(binary.LittleEndian.Uint32(data))))
	case mysql.MYSQL_TYPE_DOUBLE:
		return r.AppendFloat(math.Float64frombits(binary.LittleEndian.Uint64(data)))
	case mysql.MYSQL_TYPE_DATE, mysql.MYSQL_TYPE_DATETIME, mysql.MYSQL_TYPE_TIMESTAMP:
		return r.Append(row.Moment, data)
	case mysql.MYSQL_TYPE_TIME:
		return r.Append(row.Clock, data)
	default:
		return r.Append(row.Bytes, data)
	}
	if f.unsigned {
		return r.AppendUint(word)
	}
	spare := uint(64 - 8*len(data))
	return r.AppendInt(int64(word<<spare) >> spare)
}
