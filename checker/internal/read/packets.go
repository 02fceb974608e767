package read

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/internal/row"
)

// classicEOF is the length of the packet that some connections get after the fields and after the rows.
const classicEOF = 5

// result reads one result set, and counts the server's warnings about it.
func (s *session) result(c *client.Conn, text bool, each func(row.Row) error) (warnings int, err error) {
	fields, err := s.fields(c)
	appendRow := appendBinaryRow
	if text {
		if appendRow = appendTextRow; slices.ContainsFunc(fields, field.rounded) {
			return 0, errors.New("a FLOAT or DOUBLE cannot be read exactly as text")
		}
	}
	for first := true; err == nil; first = false {
		var packet []byte
		switch packet, err = s.packet(c); {
		case err != nil:
		case packet[0] != mysql.EOF_HEADER || len(packet) >= mysql.MaxPayloadLen: // as text, a value of 16 MiB starts so too
			if s.row, err = appendRow(s.row[:0], packet, fields); err == nil {
				err = each(s.row)
			}
		case len(packet) < classicEOF:
			err = mysql.ErrMalformPacket
		case len(packet) == classicEOF && first:
		default:
			if cap(s.row) > bufferSize {
				s.row = nil
			}
			at := 1
			if len(packet) > classicEOF+1 {
				at = 5 // after two zero counts and the status
			}
			return int(binary.LittleEndian.Uint16(packet[at:])), nil
		}
	}
	return 0, err
}

func (s *session) fields(c *client.Conn) ([]field, error) {
	packet, err := s.packet(c)
	if err != nil {
		return nil, err
	}
	count, _, _ := mysql.LengthEncodedInt(packet)
	if count == 0 {
		return nil, errors.New("the query returned no result set")
	}
	fields := make([]field, count)
	for i := range fields {
		var described mysql.Field
		if packet, err = s.packet(c); err == nil {
			err = described.Parse(packet)
		}
		if err != nil {
			return nil, err
		}
		fields[i] = fieldOf(&described)
	}
	return fields, nil
}

// packet returns the next payload, which is valid until the next call. An error packet becomes an error.
func (s *session) packet(c *client.Conn) (payload []byte, err error) {
	for size := mysql.MaxPayloadLen; size == mysql.MaxPayloadLen && err == nil; {
		var header []byte
		if header, err = s.take(4); err != nil {
			break
		}
		size = int(header[0]) | int(header[1])<<8 | int(header[2])<<16
		if payload == nil && size <= bufferSize {
			payload, err = s.take(size)
			continue
		}
		payload = slices.Grow(payload, size)[:len(payload)+size]
		_, err = io.ReadFull(s.in, payload[len(payload)-size:])
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the connection was lost: %w", err)
	case len(payload) == 0:
		return nil, mysql.ErrMalformPacket
	case payload[0] == mysql.ERR_HEADER:
		return nil, c.HandleErrorPacket(slices.Clone(payload))
	}
	return payload, nil
}

func (s *session) take(n int) ([]byte, error) {
	data, err := s.in.Peek(n)
	if err == nil {
		_, err = s.in.Discard(n)
	}
	return data, err
}
