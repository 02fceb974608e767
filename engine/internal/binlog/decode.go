package binlog

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"time"

	"github.com/go-mysql-org/go-mysql/replication"
	"github.com/klauspost/compress/zstd"
)

// unread is an event of which only the header has been read.
type unread struct {
	replication.EventHeader
	head [replication.EventHeaderSize]byte
	body io.Reader
}

// read takes the header of the next event.
func (u *unread) read(from io.Reader) error {
	u.body = from
	if _, err := io.ReadFull(from, u.head[:]); err != nil {
		return err
	}
	return u.Decode(u.head[:])
}

// parse reads the rest. Rows point into the event's bytes, so those are never reused.
func (u *unread) parse(parser *replication.BinlogParser) (*replication.BinlogEvent, error) {
	data := make([]byte, u.EventSize)
	if _, err := io.ReadFull(u.body, data[copy(data, u.head[:]):]); err != nil {
		return nil, err
	}
	event, err := parser.Parse(data)
	if _, quotesRows := errors.AsType[*replication.EventError](err); quotesRows {
		err = fmt.Errorf("an event of type %d cannot be decoded; pass --recopy '*' to go on past it", u.EventType)
	}
	return event, err
}

// decoder parses events, and unpacks a compressed transaction as it arrives.
type decoder struct {
	outer    *replication.BinlogParser
	inner    *replication.BinlogParser // for the events of a compressed transaction, which have no checksums
	checksum int64                     // its size in this file
	unzip    *zstd.Decoder
}

// newDecoder returns a decoder that leaves the bodies of rows events to keepBody.
func newDecoder(keepBody func(*replication.RowsEvent, []byte) error) *decoder {
	parser := func() *replication.BinlogParser {
		p := replication.NewBinlogParser()
		p.SetTimestampStringLocation(time.UTC)
		p.SetRenderJSONAsMySQLText(true)
		p.SetRowsEventDecodeFunc(keepBody)
		return p
	}
	// Only a bad option fails. A concurrency of 1 starts no goroutine, so there is nothing to close.
	unzip, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))
	d := &decoder{outer: parser(), inner: parser(), unzip: unzip}
	d.outer.SetVerifyChecksum(true)
	return d
}

// decode calls handle with the event, or with each one that it holds.
func (d *decoder) decode(u *unread, handle replication.OnEventFunc) error {
	if u.EventType == replication.TRANSACTION_PAYLOAD_EVENT {
		return d.unpack(u, handle)
	}
	event, err := u.parse(d.outer)
	if err != nil {
		return err
	}
	if format, ok := event.Event.(*replication.FormatDescriptionEvent); ok {
		if d.checksum = 0; format.ChecksumAlgorithm == replication.BINLOG_CHECKSUM_ALG_CRC32 {
			d.checksum = replication.BinlogChecksumLength
		}
		plain := bytes.Clone(event.RawData)
		plain[len(plain)-1-replication.BinlogChecksumLength] = byte(replication.BINLOG_CHECKSUM_ALG_OFF)
		if _, err := d.inner.Parse(plain); err != nil {
			return err
		}
	}
	return handle(event)
}

// unpack holds back the last event, which commits the others, until the checksum has been seen.
func (d *decoder) unpack(u *unread, handle replication.OnEventFunc) error {
	sum := crc32.NewIEEE()
	sum.Write(u.head[:])
	payload := io.TeeReader(io.LimitReader(u.body, int64(u.EventSize)-replication.EventHeaderSize-d.checksum), sum)
	if err := errors.Join(skipFields(payload), d.unzip.Reset(payload)); err != nil {
		return err
	}
	var last *replication.BinlogEvent
	for inner := new(unread); ; {
		err := inner.read(d.unzip)
		if errors.Is(err, io.EOF) && last != nil {
			break
		}
		if err == nil && last != nil {
			err = handle(last)
		}
		if err == nil {
			last, err = inner.parse(d.inner)
		}
		if err != nil {
			return err
		}
	}
	logged, err := io.ReadAll(u.body)
	if err != nil {
		return err
	}
	if !bytes.Equal(logged, binary.LittleEndian.AppendUint32(nil, sum.Sum32())[:d.checksum]) {
		return replication.ErrChecksumMismatch
	}
	return handle(last)
}

// skipFields passes over the header of a payload: each field is a byte for its kind, one for its length, and a value.
func skipFields(payload io.Reader) error {
	for one := make([]byte, 1); ; {
		if _, err := io.ReadFull(payload, one); err != nil || one[0] == replication.OTW_PAYLOAD_HEADER_END_MARK {
			return err
		}
		if _, err := io.ReadFull(payload, one); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, payload, int64(one[0])); err != nil {
			return err
		}
	}
}
