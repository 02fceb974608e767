package conn

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-sql-driver/mysql"
)

// DB is a pool of connections to one server. Its sessions use UTC and utf8mb4,
// have no default database, and take one statement at a time.
type DB struct {
	*sql.DB
	Endpoint Endpoint
	Server   Server
	// TLS is what further connections to this server must use; nil means plain text.
	TLS *tls.Config
}

// Config is the driver's configuration for the endpoint, with its database as
// the default one and the server's own session settings.
func (e Endpoint) Config() (*mysql.Config, error) {
	config := mysql.NewConfig()
	config.Net = cmp.Or(e.Network, "tcp")
	config.Addr = e.Address
	config.User = e.User
	config.Passwd = string(e.Password)
	config.DBName = e.Database
	config.Timeout = cmp.Or(e.ConnectTimeout, DefaultConnectTimeout)
	config.MaxAllowedPacket = 0 // ask the server
	config.Logger = &mysql.NopLogger{}
	config.AllowFallbackToPlaintext = e.tlsMode() == TLSPreferred
	var err error
	config.TLS, err = e.tlsConfig()
	return config, err
}

// errInsecureTransport is the answer of a server with require_secure_transport.
const errInsecureTransport = 3159

// Open connects to the endpoint and reads the server's settings. It settles
// once whether the server is spoken to in TLS: no later connection falls back.
func Open(ctx context.Context, e Endpoint) (*DB, error) {
	settled := e
	db, err := open(ctx, settled)
	switch {
	case errors.Is(err, mysql.ErrNoTLS) && e.tlsMode() == TLSPreferred:
		settled.TLS.Mode = TLSDisabled
		db, err = open(ctx, settled)
	case Is(err, errInsecureTransport) && e.TLS.Mode == "":
		settled.TLS.Mode = TLSRequired
		db, err = open(ctx, settled)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w%s", e, err, e.advice(err))
	}
	db.Endpoint = e
	return db, nil
}

func open(ctx context.Context, e Endpoint) (*DB, error) {
	config, err := e.Config()
	if err != nil {
		return nil, err
	}
	config.DBName = ""
	config.AllowFallbackToPlaintext = false
	config.InterpolateParams = true
	config.Params = poolSettings()
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(boundedConnector{connector, config.Timeout})
	pool.SetMaxIdleConns(8)
	db, err := Wrap(ctx, pool)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	db.TLS = config.TLS
	return db, nil
}

// boundedConnector limits the whole login. The driver's timeout covers only the
// dial, so a port that accepts and stays silent would hang it.
type boundedConnector struct {
	driver.Connector
	timeout time.Duration
}

func (c boundedConnector) Connect(ctx context.Context) (driver.Conn, error) {
	bounded, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	connection, err := c.Connector.Connect(bounded)
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		return nil, &net.OpError{Op: "login", Err: fmt.Errorf("no answer from MySQL within %s", c.timeout)}
	}
	return connection, err
}

// advice is the way forward from a failed login, as the end of a message.
func (e Endpoint) advice(err error) string {
	_, unreachable := errors.AsType[*net.OpError](err)
	_, stranger := errors.AsType[x509.UnknownAuthorityError](err)
	switch {
	case Is(err, protocol.ER_ACCESS_DENIED_ERROR) && e.tlsMode() == TLSDisabled:
		return "; check the user and password, and set ssl-mode if the account requires TLS"
	case Is(err, protocol.ER_ACCESS_DENIED_ERROR):
		return "; check the user and password"
	case errors.Is(err, mysql.ErrNoTLS):
		return fmt.Sprintf("; ssl-mode is %s, so plain text was not tried", e.tlsMode())
	case stranger:
		return "; name the server's CA with ssl-ca"
	case strings.Contains(err.Error(), "tls: "):
		return "; check ssl-mode, ssl-cert and ssl-key"
	case unreachable, errors.Is(err, mysql.ErrInvalidConn):
		return "; check the address, and that MySQL is running and reachable there"
	}
	return ""
}

// Wrap describes a pool that the caller opened. The result has no endpoint, so
// it cannot start a [Session], and its sessions keep the caller's settings.
func Wrap(ctx context.Context, pool *sql.DB) (*DB, error) {
	server, err := readServer(ctx, pool)
	if err != nil {
		return nil, err
	}
	return &DB{DB: pool, Server: server}, nil
}
