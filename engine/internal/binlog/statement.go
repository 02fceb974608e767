package binlog

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/go-mysql-org/go-mysql/replication"
)

// Statement is SQL in the binlog, with the session settings under which it ran.
type Statement struct {
	Text     string // in the client's character set
	Database string // the session's default one
	Time     time.Time
	Failed   bool // the source logged it although it ended in an error

	SQLMode   uint64
	Collation uint16 // the number of a collation of the client's character set
	TimeZone  string // empty if the statement used none
	// ExplicitDefaults is explicit_defaults_for_timestamp, as "0" or "1", if it was logged.
	ExplicitDefaults string
}

// Codes of the settings in a query event.
const (
	settingSQLMode          = 1
	settingCharset          = 4
	settingTimeZone         = 5
	settingCatalog          = 6
	settingInvoker          = 11
	settingDatabases        = 12
	settingMicroseconds     = 13
	settingExplicitDefaults = 16
)

var settingSizes = map[byte]int{0: 4, settingSQLMode: 8, 3: 4, settingCharset: 6, 7: 2, 8: 2, 9: 8, 10: 4, settingMicroseconds: 3, settingExplicitDefaults: 1}

func newStatement(header *replication.EventHeader, query *replication.QueryEvent) Statement {
	s := Statement{Text: string(query.Query), Database: string(query.Schema), Time: time.Unix(int64(header.Timestamp), 0), Failed: query.ErrorCode != 0}
	for settings := query.StatusVars; len(settings) > 1; {
		code, value := settings[0], settings[1:]
		size := settingSize(code, value)
		if size == 0 || size > len(value) {
			break // settings come in the order of their codes, and ours come first
		}
		switch value, settings = value[:size], value[size:]; code {
		case settingSQLMode:
			s.SQLMode = binary.LittleEndian.Uint64(value)
		case settingCharset:
			s.Collation = binary.LittleEndian.Uint16(value)
		case settingTimeZone:
			s.TimeZone = string(value[1:])
		case settingMicroseconds:
			s.Time = s.Time.Add(time.Duration(uint32(value[0])|uint32(value[1])<<8|uint32(value[2])<<16) * time.Microsecond)
		case settingExplicitDefaults:
			s.ExplicitDefaults = string('0' + rune(value[0]))
		}
	}
	return s
}

func settingSize(code byte, value []byte) int {
	first := 1 + int(value[0])
	switch code {
	case settingTimeZone, settingCatalog:
		return first
	case settingInvoker:
		if first >= len(value) {
			return 0
		}
		return first + 1 + int(value[first])
	case settingDatabases:
		const tooMany = 254
		size := 1
		for n := value[0]; n > 0 && n < tooMany; n-- {
			size += bytes.IndexByte(value[size:], 0) + 1
		}
		return size
	}
	return settingSizes[code]
}

// loadStatement reads the LOAD DATA statement that the library leaves undecoded.
func loadStatement(raw []byte, load *replication.ExecuteLoadQueryEvent) Statement {
	const postHeader = 26
	body := raw[replication.EventHeaderSize+postHeader+int(load.StatusVars):]
	// A checksum may trail the text; only the table's name near the start is read.
	return Statement{Database: string(body[:load.SchemaLength]), Text: string(body[load.SchemaLength+1:])}
}
