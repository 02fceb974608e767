package conn

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"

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
	return config, nil
}

// Open connects to the endpoint and reads the server's settings.
func Open(ctx context.Context, e Endpoint) (*DB, error) {
	config, err := e.Config()
	if err != nil {
		return nil, err
	}
	config.DBName = ""
	config.InterpolateParams = true
	config.Params = map[string]string{"time_zone": "'+00:00'", "sql_mode": "'" + SQLMode + "'", "autocommit": "1"}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", e, err)
	}
	pool := sql.OpenDB(connector)
	pool.SetMaxIdleConns(8)
	db, err := Wrap(ctx, pool)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("connect to %s: %w", e, err), pool.Close())
	}
	db.Endpoint = e
	return db, nil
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
