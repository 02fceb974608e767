package read

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// rounded reports whether the text protocol may leave off some digits.
func (f field) rounded() bool { return f.kind == row.Float }

// appendTextRow translates a row packet of the text protocol, into the cells that the binary one gives.
func appendTextRow(r row.Row, packet []byte, fields []field) (_ row.Row, err error) {
	const null = 0xfb
	for _, f := range fields {
		if len(packet) > 0 && packet[0] == null {
			r, packet = r.Append(row.Null, nil), packet[1:]
			continue
		}
		start, size := lengthPrefix(packet)
		if size < 0 || size > len(packet)-start {
			return r, mysql.ErrMalformPacket
		}
		if r, err = f.appendText(r, packet[start:start+size]); err != nil {
			return r, err
		}
		packet = packet[start+size:]
	}
	return r, nil
}

func (f field) appendText(r row.Row, data []byte) (row.Row, error) {
	switch f.kind {
	case row.Moment:
		n, micros, err := timeFields(string(data))
		packed := append(binary.LittleEndian.AppendUint16(nil, uint16(n[0])), byte(n[1]), byte(n[2]), byte(n[3]), byte(n[4]), byte(n[5]))
		return r.Append(row.Moment, shorten(binary.LittleEndian.AppendUint32(packed, micros), 0, 4, 7)), err
	case row.Clock:
		unsigned, negative := strings.CutPrefix(string(data), "-")
		n, micros, err := timeFields(unsigned)
		packed := append(binary.LittleEndian.AppendUint32([]byte{0}, uint32(n[0]/24)), byte(n[0]%24), byte(n[1]), byte(n[2]))
		if negative {
			packed[0] = 1
		}
		return r.Append(row.Clock, shorten(binary.LittleEndian.AppendUint32(packed, micros), 0, 8)), err
	case row.Bytes:
		return r.Append(row.Bytes, data), nil
	case row.Natural:
		n, err := strconv.ParseUint(string(data), 10, 64)
		return r.AppendUint(n), err
	}
	n, err := strconv.ParseInt(string(data), 10, 64)
	return r.AppendInt(n), err
}

// timeFields splits a date or a time into its numbers, from the left, and its fraction.
func timeFields(spelled string) (fields [6]uint64, micros uint32, err error) {
	whole, fraction, _ := strings.Cut(spelled, ".")
	parts := strings.FieldsFunc(whole, func(r rune) bool { return r == '-' || r == ' ' || r == ':' })
	if len(parts) != 3 && len(parts) != len(fields) {
		return fields, 0, mysql.ErrMalformPacket
	}
	for i, part := range parts {
		if fields[i], err = strconv.ParseUint(part, 10, 16); err != nil {
			return fields, 0, err
		}
	}
	n, err := strconv.ParseUint((fraction + "000000")[:6], 10, 32)
	return fields, uint32(n), err
}

// shorten cuts data to the first of these lengths after which it is all zeros.
func shorten(data []byte, lengths ...int) []byte {
	used := len(strings.TrimRight(string(data), "\x00"))
	for _, length := range lengths {
		if used <= length {
			return data[:length]
		}
	}
	return data
}
