package binlog

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"time"

	"github.com/go-mysql-org/go-mysql/client"
	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/google/uuid"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/position"
)

// dump is a connection on which the source sends its binlog, one event to a message.
// The library's own reader holds each message whole, and a compressed transaction is one message.
type dump struct {
	client *client.Conn
	message
}

// start asks for the events after a position.
func (d *dump) start(c *client.Conn, source conn.Server, j job.Job, from position.Position) error {
	patience := max(3*j.Heartbeat, 10*time.Second)
	d.client, d.packets = c, bufio.NewReaderSize(impatient{c.Conn.Conn, patience}, 64<<10)
	if err := c.SetDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	// The target may stall us. Naming a checksum, even none, says that we can read events that have one.
	_, err := c.Execute(fmt.Sprintf("SET net_write_timeout=3600, @master_binlog_checksum='NONE', @source_binlog_checksum='NONE', "+
		"@master_heartbeat_period=%d, @source_heartbeat_period=%[1]d, @slave_uuid='%s', @replica_uuid='%[2]s'", j.Heartbeat, uuid.New()))
	if err != nil {
		return err
	}
	id := serverID(source, j.ServerIDs)
	if err := d.send(registration(id)); err != nil {
		return err
	}
	if _, err := c.ReadOKPacket(); err != nil {
		return err
	}
	return d.send(request(id, source, from))
}

func (d *dump) send(command []byte) error {
	d.client.ResetSequence()
	return d.client.WritePacket(append(make([]byte, packetHeader), command...))
}

// serverID picks an id at random, so that readers differ without being told to.
func serverID(source conn.Server, span [2]uint32) uint32 {
	low, high := span[0], max(span[0], span[1])
	if low == 0 {
		low, high = 1<<30, 1<<31
	}
	id := low + rand.Uint32N(high-low+1)
	if int64(id) == source.Variables.Int("server_id") && low < high {
		return serverID(source, span)
	}
	return id
}

// registration lists the reader among the source's replicas.
func registration(id uint32) []byte {
	const longestHost, blanks = 60, 12 // no user, password, port, rank or source id
	host, _ := os.Hostname()
	host = host[:min(len(host), longestHost)]
	command := binary.LittleEndian.AppendUint32([]byte{mysql.COM_REGISTER_SLAVE}, id)
	return append(append(append(command, byte(len(host))), host...), make([]byte, blanks)...)
}

// request asks by offset if the position is in this server's files, and else by GTIDs.
func request(id uint32, server conn.Server, from position.Position) []byte {
	little := binary.LittleEndian
	const noFlags, noFileName = 0, 0
	if from.File == "" || from.Server != server.UUID {
		set := from.Set().Encode()
		command := little.AppendUint32(little.AppendUint16([]byte{mysql.COM_BINLOG_DUMP_GTID}, noFlags), id)
		command = little.AppendUint64(little.AppendUint32(command, noFileName), firstOffset)
		return append(little.AppendUint32(command, uint32(len(set))), set...)
	}
	if from.Offset > math.MaxUint32 {
		from.Offset = firstOffset // the protocol cannot name it; subscribers pass over what they have
	}
	command := little.AppendUint32([]byte{mysql.COM_BINLOG_DUMP}, uint32(max(firstOffset, from.Offset)))
	return append(little.AppendUint32(little.AppendUint16(command, noFlags), id), from.File...)
}

// each calls handle with the bytes of every event, until either fails.
func (d *dump) each(handle func(event io.Reader) error) error {
	status := make([]byte, 1)
	for {
		d.next()
		if _, err := io.ReadFull(d, status); err != nil {
			return err
		}
		switch status[0] {
		case mysql.OK_HEADER:
		case mysql.ERR_HEADER:
			rest, err := io.ReadAll(d)
			if err != nil {
				return err
			}
			return d.client.HandleErrorPacket(append(status, rest...))
		default:
			return fmt.Errorf("the source has ended the stream: %w", mysql.ErrBadConn)
		}
		if err := handle(d); d.lost != nil {
			return d.lost // whatever the handler has made of half an event
		} else if err != nil {
			return err
		}
	}
}

// impatient fails a read that takes longer than the source's heartbeats allow.
type impatient struct {
	socket   net.Conn
	patience time.Duration
}

func (i impatient) Read(to []byte) (int, error) {
	if err := i.socket.SetReadDeadline(time.Now().Add(i.patience)); err != nil {
		return 0, err
	}
	return i.socket.Read(to)
}
