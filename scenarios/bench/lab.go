package main

import (
	"context"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/child"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// serverArgs undo the shortcuts of a throwaway server: every commit is durable.
var serverArgs = []string{
	"--sync-binlog=1", "--innodb-flush-log-at-trx-commit=1", "--innodb-flush-method=fsync", "--innodb-doublewrite=1", "--innodb-use-native-aio=1",
	"--innodb-buffer-pool-size=2G", "--innodb-log-file-size=512M", "--log-slave-updates",
}

// lab is the servers, the binary and a folder for files.
type lab struct {
	settings
	source, target server
	folder         string
	closers        []func()
	// baseline is the time per byte of the main shape, by operation.
	baseline [operations]float64
}

type server struct {
	db         *conn.DB
	host, port string
}

func openLab(ctx context.Context, s settings) (*lab, error) {
	l := &lab{settings: s}
	if err := l.open(ctx); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lab) open(ctx context.Context) error {
	folder, remove, err := child.TempDir()
	if err != nil {
		return err
	}
	l.folder, l.closers = folder, append(l.closers, remove)
	if l.binary == "" {
		l.binary = filepath.Join(folder, "rowtally")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", l.binary, "github.com/rowtally/rowtally/cmd/rowtally").CombinedOutput(); err != nil {
			return fmt.Errorf("build rowtally, or pass -rowtally: %w\n%s", err, out)
		}
	}
	if l.source, err = l.startServer(ctx, l.version); err != nil {
		return err
	}
	if l.target, err = l.startServer(ctx, l.version); err != nil {
		return err
	}
	return l.makeNumbers(ctx)
}

func (l *lab) startServer(ctx context.Context, version string) (server, error) {
	started, err := servers.Start(ctx, servers.Options{Version: version, Args: serverArgs, Provider: servers.Local})
	if err != nil {
		return server{}, err
	}
	l.closers = append(l.closers, func() { _ = started.Close() })
	db, err := conn.Open(ctx, started.Endpoint)
	if err != nil {
		return server{}, err
	}
	db.SetMaxIdleConns(2 * latencyWriters)
	l.closers = append(l.closers, func() { _ = db.Close() })
	host, port, err := net.SplitHostPort(started.Endpoint.Address)
	return server{db, host, port}, err
}

func (l *lab) close() {
	for _, closer := range slices.Backward(l.closers) {
		closer()
	}
}

// scaled is a number of the full run at this run's scale.
func (l *lab) scaled(n int) int { return max(1, int(float64(n)*l.scale)) }

// tidy drops what a row has made, but for the fixtures that later rows use.
func (l *lab) tidy(ctx context.Context) error {
	if err := l.source.clear(ctx, numbersDB, ordersDB); err != nil {
		return err
	}
	return l.target.clear(ctx)
}

func (s server) clear(ctx context.Context, keep ...string) error {
	databases, err := schema.Databases(ctx, s.db)
	for _, database := range databases {
		if err == nil && !schema.System(database) && !slices.Contains(keep, database) {
			err = s.exec(ctx, "", "SET foreign_key_checks=0", "DROP DATABASE "+conn.Quote(database), "SET foreign_key_checks=1")
		}
	}
	return err
}

// exec runs statements on one connection, in a database if one is named.
func (s server) exec(ctx context.Context, database string, statements ...string) error {
	session, err := s.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	if database != "" {
		statements = append([]string{"USE " + database}, statements...)
	}
	for _, statement := range statements {
		if _, err := session.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("%.200s: %w", statement, err)
		}
	}
	return nil
}

// place is a database of a server, and the address by which Rowtally reaches it.
type place struct {
	server
	database, address string
}

func (s server) at(database string) place { return place{s, database, s.db.Endpoint.Address} }

func (p place) exec(ctx context.Context, statements ...string) error {
	return p.server.exec(ctx, p.database, statements...)
}

// jobFlags are the flags of a job from one place to another.
func jobFlags(from, to place, more ...string) []string {
	url := func(p place) string {
		e := p.db.Endpoint
		e.Address, e.Database = p.address, p.database
		return e.URL()
	}
	return append([]string{"--source", url(from), "--target", url(to)}, more...)
}
