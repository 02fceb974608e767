package conn

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-sql-driver/mysql"
)

// Code is the MySQL error number behind err, or 0.
func Code(err error) uint16 {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return e.Number
	}
	if e, ok := errors.AsType[*protocol.MyError](err); ok {
		return e.Code
	}
	return 0
}

// Is reports whether err is one of these MySQL errors.
func Is(err error, codes ...uint16) bool {
	return err != nil && slices.Contains(codes, Code(err))
}

// Missing reports whether err says that a database or table does not exist.
func Missing(err error) bool {
	return Is(err, protocol.ER_BAD_DB_ERROR, protocol.ER_NO_SUCH_TABLE)
}

// Denied reports whether err says that the account lacks a privilege.
func Denied(err error) bool {
	return Is(err, protocol.ER_DBACCESS_DENIED_ERROR, protocol.ER_TABLEACCESS_DENIED_ERROR,
		protocol.ER_COLUMNACCESS_DENIED_ERROR, protocol.ER_SPECIFIC_ACCESS_DENIED_ERROR)
}

// Errors that the protocol library has no name for.
const (
	errSessionKilled = 3169
	errIdleTimeout   = 4031
)

// Transient reports whether the same work may succeed on a new connection.
func Transient(err error) bool {
	for _, lost := range []error{driver.ErrBadConn, mysql.ErrInvalidConn, protocol.ErrBadConn, io.EOF, io.ErrUnexpectedEOF} {
		if errors.Is(err, lost) {
			return true
		}
	}
	if _, ok := errors.AsType[*net.OpError](err); ok {
		return true
	}
	return Is(err, protocol.ER_CON_COUNT_ERROR, protocol.ER_SERVER_SHUTDOWN, protocol.ER_QUERY_INTERRUPTED,
		protocol.ER_LOCK_WAIT_TIMEOUT, protocol.ER_LOCK_DEADLOCK, protocol.ER_NET_READ_ERROR,
		protocol.ER_NET_READ_INTERRUPTED, protocol.ER_NET_ERROR_ON_WRITE, protocol.ER_NET_WRITE_INTERRUPTED,
		protocol.ER_ERROR_DURING_COMMIT, errSessionKilled, errIdleTimeout)
}
