package compare

import (
	"encoding/binary"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/row"
)

// recording keeps a side's rows for as long as they fit.
type recording struct {
	data       []byte
	limit      int
	overflowed bool
}

const recordHeader = 20

func (k *recording) reset(limit int) { *k = recording{data: k.data[:0], limit: limit} }

func (k *recording) add(r row.Row, hash diff.Hash) {
	size := len(k.data) + recordHeader + len(r)
	if k.overflowed = k.overflowed || size > k.limit; k.overflowed {
		return
	}
	if size > cap(k.data) {
		k.data = append(make([]byte, 0, min(k.limit, 8*size)), k.data...)
	}
	k.data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(k.data, hash.Hi), hash.Lo)
	k.data = append(binary.LittleEndian.AppendUint32(k.data, uint32(len(r))), r...)
}

func (k *recording) replay(each func(row.Row, diff.Hash) error) error {
	for data := k.data; len(data) > 0; {
		end := recordHeader + int(binary.LittleEndian.Uint32(data[16:]))
		if err := each(data[recordHeader:end], diff.Hash{Hi: binary.LittleEndian.Uint64(data), Lo: binary.LittleEndian.Uint64(data[8:])}); err != nil {
			return err
		}
		data = data[end:]
	}
	return nil
}
