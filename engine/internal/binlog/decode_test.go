package binlog

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"
	"github.com/klauspost/compress/zstd"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestBinlog(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Binlog")
}

// event frames a body. Spare is the room left for a checksum.
func event(kind replication.EventType, body []byte, spare int) []byte {
	head := make([]byte, replication.EventHeaderSize)
	head[4] = byte(kind)
	binary.LittleEndian.PutUint32(head[9:], uint32(len(head)+len(body)+spare))
	return append(head, body...)
}

func compressed(events ...[]byte) []byte {
	zip, err := zstd.NewWriter(nil)
	Expect(err).NotTo(HaveOccurred())
	fields := []byte{replication.OTW_PAYLOAD_COMPRESSION_TYPE_FIELD, 1, replication.ZSTD, replication.OTW_PAYLOAD_HEADER_END_MARK}
	whole := event(replication.TRANSACTION_PAYLOAD_EVENT, zip.EncodeAll(slices.Concat(events...), fields), replication.BinlogChecksumLength)
	return binary.LittleEndian.AppendUint32(whole, crc32.ChecksumIEEE(whole))
}

var _ = Describe("A compressed transaction", func() {
	const first, commit = replication.ROWS_QUERY_EVENT, replication.XID_EVENT
	whole := func() []byte { return compressed(event(first, []byte("\x01x"), 0), event(commit, make([]byte, 8), 0)) }
	unpack := func(data []byte) (seen []replication.EventType, err error) {
		d, u := newDecoder(nil), new(unread)
		d.checksum = replication.BinlogChecksumLength
		if err := u.read(bytes.NewReader(data)); err != nil {
			return nil, err
		}
		err = d.decode(u, func(e *replication.BinlogEvent) error {
			seen = append(seen, e.Header.EventType)
			return nil
		})
		return seen, err
	}

	It("gives its events in order", func() {
		Expect(unpack(whole())).To(HaveExactElements(first, commit))
	})

	It("never commits when it is cut short or a byte is wrong", func() {
		for at := range len(whole()) {
			damaged := whole()
			damaged[at] ^= 1
			for _, data := range [][]byte{whole()[:at], damaged} {
				if at == 4 && len(data) > at {
					continue // another type of event
				}
				seen, err := unpack(data)
				Expect(err).To(HaveOccurred(), "byte %d", at)
				Expect(seen).NotTo(ContainElement(commit), "byte %d", at)
			}
		}
	})
})

var _ = Describe("A message", func() {
	packets := func(sizes ...int) []byte {
		var all []byte
		for _, size := range sizes {
			all = append(binary.LittleEndian.AppendUint32(all, uint32(size)), make([]byte, size)...)
		}
		return all
	}

	DescribeTable("ends with its first short packet, and leaves the next whole", func(want int, sizes ...int) {
		m := &message{packets: bufio.NewReader(bytes.NewReader(packets(slices.Concat(sizes, sizes, []int{3})...)))}
		m.next()
		Expect(io.Copy(io.Discard, m)).To(BeEquivalentTo(want))
		m.next()
		Expect(io.CopyN(io.Discard, m, int64(want))).To(BeEquivalentTo(want))
		m.next()
		Expect(io.ReadAll(m)).To(HaveLen(3))
	},
		Entry(nil, 5, 5),
		Entry(nil, mysql.MaxPayloadLen, mysql.MaxPayloadLen, 0),
		Entry(nil, mysql.MaxPayloadLen+1, mysql.MaxPayloadLen, 1))

	It("reports a connection that ends inside it as lost", func() {
		m := &message{packets: bufio.NewReader(bytes.NewReader(packets(9)[:7]))}
		m.next()
		_, err := io.ReadAll(m)
		Expect(err).To(MatchError(mysql.ErrBadConn))
	})
})
