package mysqltest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"

	"github.com/go-sql-driver/mysql"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/scenarios/internal/sqlrows"
	"github.com/rowtally/rowtally/scenarios/servers"
)

// Database is a utf8mb4 database that is dropped when the spec ends.
type Database struct {
	Name     string
	Endpoint conn.Endpoint // names this database
	// DB uses this database, with the server's own session settings.
	DB      *sql.DB
	session *sql.Conn
}

// NewDatabase makes an empty database on the server.
func NewDatabase(server *servers.Server) *Database {
	ginkgo.GinkgoHelper()
	d := &Database{Name: "t_" + strings.ToLower(rand.Text()[:10]), Endpoint: server.Endpoint}
	admin := open(server.Endpoint)
	admin.SetMaxIdleConns(0)
	_, err := admin.Exec("CREATE DATABASE " + d.Name + " CHARACTER SET utf8mb4")
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(func() {
		// The spec may have stopped the server, or left a lock behind.
		_, _ = admin.Exec("SET lock_wait_timeout=2, foreign_key_checks=0; DROP DATABASE IF EXISTS " + d.Name)
	})
	d.Endpoint.Database = d.Name
	d.DB = open(d.Endpoint)
	d.session, err = d.DB.Conn(context.Background())
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	ginkgo.DeferCleanup(func() { _ = d.session.Close() })
	return d
}

func open(e conn.Endpoint) *sql.DB {
	ginkgo.GinkgoHelper()
	config, err := e.Config()
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	config.MultiStatements = true
	connector, err := mysql.NewConnector(config)
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	db := sql.OpenDB(connector)
	ginkgo.DeferCleanup(db.Close)
	return db
}

// Exec runs scripts of one or more statements. All calls share one session, so SET and BEGIN carry over.
func (d *Database) Exec(scripts ...string) {
	ginkgo.GinkgoHelper()
	for _, script := range scripts {
		_, err := d.session.ExecContext(context.Background(), script)
		gomega.Expect(err).NotTo(gomega.HaveOccurred(), "%.500s", script)
	}
}

// Rows runs a query in the session of [Database.Exec]. Each row is its values joined by "|", with NULL spelled out.
func (d *Database) Rows(query string) []string {
	ginkgo.GinkgoHelper()
	table, err := sqlrows.Query(context.Background(), d.session, query)
	gomega.Expect(err).NotTo(gomega.HaveOccurred(), query)
	lines := make([]string, len(table.Rows))
	for i, row := range table.Rows {
		lines[i] = strings.Join(row.Texts(), "|")
	}
	return lines
}
