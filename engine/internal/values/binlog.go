package values

import (
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/engine/schema"
)

// Decoder turns the binlog library's values of one column into text.
type Decoder struct {
	kind kind
	mask uint64 // of an unsigned number, which 5.7 logs as a signed one
	pad  int    // length of a BINARY, whose trailing zeros are not logged
	logs []byte // the types under which the binlog may show the column
}

var loggedTypes = map[string][]byte{
	"tinyint": {mysql.MYSQL_TYPE_TINY}, "smallint": {mysql.MYSQL_TYPE_SHORT}, "mediumint": {mysql.MYSQL_TYPE_INT24},
	"int": {mysql.MYSQL_TYPE_LONG}, "bigint": {mysql.MYSQL_TYPE_LONGLONG}, "decimal": {mysql.MYSQL_TYPE_NEWDECIMAL},
	"float": {mysql.MYSQL_TYPE_FLOAT}, "double": {mysql.MYSQL_TYPE_DOUBLE}, "year": {mysql.MYSQL_TYPE_YEAR},
	"bit": {mysql.MYSQL_TYPE_BIT}, "json": {mysql.MYSQL_TYPE_JSON}, "date": {mysql.MYSQL_TYPE_DATE},
	"datetime":  {mysql.MYSQL_TYPE_DATETIME2, mysql.MYSQL_TYPE_DATETIME},
	"timestamp": {mysql.MYSQL_TYPE_TIMESTAMP2, mysql.MYSQL_TYPE_TIMESTAMP},
	"time":      {mysql.MYSQL_TYPE_TIME2, mysql.MYSQL_TYPE_TIME},
	"enum":      {mysql.MYSQL_TYPE_STRING}, "set": {mysql.MYSQL_TYPE_STRING},
	"char": {mysql.MYSQL_TYPE_STRING}, "binary": {mysql.MYSQL_TYPE_STRING},
	"varchar": {mysql.MYSQL_TYPE_VARCHAR}, "varbinary": {mysql.MYSQL_TYPE_VARCHAR},
}

// NewDecoder returns the decoder of a source column.
func NewDecoder(column schema.Column) Decoder {
	d := Decoder{kind: kindOf(column), logs: loggedTypes[column.DataType]}
	switch {
	case d.kind == kindInteger && column.Unsigned():
		d.mask = 1<<integerBits[column.DataType] - 1
	case d.kind == kindBit || d.kind == kindSet:
		d.mask = 1<<64 - 1
	case column.DataType == "binary":
		d.pad = int(column.Length)
	case d.logs == nil:
		d.logs = []byte{mysql.MYSQL_TYPE_BLOB, mysql.MYSQL_TYPE_GEOMETRY, mysql.MYSQL_TYPE_VECTOR}
	}
	return d
}

// Logs reports whether the binlog can show the column under this type.
func (d Decoder) Logs(loggedType byte) bool { return slices.Contains(d.logs, loggedType) }

// Text converts a value. Numbers are appended to scratch, which is returned; strings are not copied.
func (d Decoder) Text(value any, scratch []byte) (text, grown []byte, err error) {
	start := len(scratch)
	switch v := value.(type) {
	case nil:
		return nil, scratch, nil
	case string:
		return d.bytes(unsafe.Slice(unsafe.StringData(v), len(v))), scratch, nil // values are never written to
	case []byte:
		return d.bytes(v), scratch, nil
	case int8:
		scratch = d.integer(scratch, int64(v))
	case int16:
		scratch = d.integer(scratch, int64(v))
	case int32:
		scratch = d.integer(scratch, int64(v))
	case int64:
		scratch = d.integer(scratch, v)
	case int:
		scratch = d.integer(scratch, int64(v))
	case uint8:
		scratch = d.integer(scratch, int64(v))
	case uint16:
		scratch = d.integer(scratch, int64(v))
	case uint32:
		scratch = d.integer(scratch, int64(v))
	case uint64:
		scratch = strconv.AppendUint(scratch, v, 10)
	case float32:
		scratch = appendFloat(scratch, float64(v))
	case float64:
		scratch = appendFloat(scratch, v)
	default:
		return nil, scratch, fmt.Errorf("the binlog holds a value of the unknown form %T", value)
	}
	return scratch[start:len(scratch):len(scratch)], scratch, nil
}

func (d Decoder) integer(to []byte, n int64) []byte {
	if d.mask != 0 {
		return strconv.AppendUint(to, uint64(n)&d.mask, 10)
	}
	return strconv.AppendInt(to, n, 10)
}

func (d Decoder) bytes(value []byte) []byte {
	switch {
	case len(value) < d.pad:
		return append(value[:len(value):len(value)], make([]byte, d.pad-len(value))...)
	case len(value) > 0:
		return value
	case d.kind == kindJSON:
		return []byte("null")
	}
	return []byte{}
}

func appendFloat(to []byte, f float64) []byte { return strconv.AppendFloat(to, f, 'e', -1, 64) }
