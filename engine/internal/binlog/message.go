package binlog

import (
	"bufio"
	"fmt"
	"io"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// packetHeader is the size of a packet's length and sequence number.
const packetHeader = 4

// message reads one message of the MySQL protocol, however many packets carry it, and then reports io.EOF.
type message struct {
	packets *bufio.Reader
	left    int   // of the current packet
	more    bool  // another packet follows it
	lost    error // the failure of the connection
	header  [packetHeader]byte
}

// next moves to the start of the following message.
func (m *message) next() {
	if m.left > 0 || m.more {
		_, _ = io.Copy(io.Discard, m) // a failure stays in lost
	}
	m.more = true
}

func (m *message) Read(to []byte) (int, error) {
	for m.lost == nil && m.left == 0 {
		if !m.more {
			return 0, io.EOF
		}
		_, err := io.ReadFull(m.packets, m.header[:])
		m.note(err)
		m.left = int(mysql.FixedLengthInt(m.header[:3]))
		m.more = m.left == mysql.MaxPayloadLen
	}
	if m.lost != nil {
		return 0, m.lost
	}
	n, err := m.packets.Read(to[:min(len(to), m.left)])
	m.left -= n
	m.note(err)
	return n, m.lost
}

func (m *message) note(err error) {
	if err != nil {
		m.lost = fmt.Errorf("%w: %w", mysql.ErrBadConn, err)
	}
}
