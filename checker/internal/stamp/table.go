// Package stamp tells whether a table has been written, from what an account with SELECT alone may see.
package stamp

import (
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Table is a table's times in seconds, by its server's clock.
type Table struct {
	// Updated is 0 if the server has forgotten the last commit, as after a restart or when the table left its cache.
	Updated      int64
	created, now int64
	engine       string
}

// Tables holds the stamps of one server.
type Tables map[schema.Name]Table

// Read asks for the stamps of these tables.
func Read(ctx context.Context, reader read.Reader, server conn.Server, names []schema.Name) (Tables, error) {
	if server.AtLeast(80000) { // otherwise the answer may be a day old
		if err := reader.Exec(ctx, "SET @rowtally_expiry=@@information_schema_stats_expiry, information_schema_stats_expiry=0"); err != nil {
			return nil, err
		}
		defer func() { _ = reader.Exec(ctx, "SET information_schema_stats_expiry=@rowtally_expiry") }() // only a lost connection fails
	}
	literals, stored := map[string][]string{}, Tables{}
	for _, name := range names {
		name = name.On(server)
		literals[name.Database] = append(literals[name.Database], conn.Text(name.Table))
	}
	for database, tables := range literals {
		found, err := read.All(ctx, reader, fmt.Sprintf("SELECT table_name,engine,UNIX_TIMESTAMP(create_time),UNIX_TIMESTAMP(update_time),UNIX_TIMESTAMP()"+
			" FROM information_schema.tables WHERE table_schema=%s AND table_name IN (%s)", conn.Text(database), strings.Join(tables, ",")))
		if err != nil {
			return nil, err
		}
		for _, cells := range found {
			stored[schema.Name{Database: database, Table: cells[0].Text()}.On(server)] = Table{
				engine: cells[1].Text(), created: seconds(cells[2]), Updated: seconds(cells[3]), now: seconds(cells[4]),
			}
		}
	}
	stamps := Tables{}
	for _, name := range names {
		stamps[name] = stored[name.On(server)]
	}
	return stamps, nil
}

func seconds(cell row.Cell) int64 {
	n, _ := strconv.ParseFloat(cell.Text(), 64) // NULL gives 0
	return int64(n)
}

// Fresh reports whether another write in this second would leave the same stamp.
func (t Table) Fresh() bool { return max(t.created, t.Updated) >= t.now }

// Proof is the same at two times only if the table was not written between them.
func (t Table) Proof(server Activity) string {
	proof := fmt.Sprintf("%s %v %d %d", server.life, server.reshuffles, t.created, t.Updated)
	switch {
	case t.Updated != 0 && (t.engine == "InnoDB" || t.engine == "MyISAM"):
		return proof
	case t.engine == "InnoDB" && server.writes != "":
		return proof + " " + server.writes
	}
	return rand.Text()
}

// Clock is the server's time.
func Clock(ctx context.Context, db *conn.DB) (int64, error) {
	rows, err := db.Records(ctx, "SELECT UNIX_TIMESTAMP() now")
	if err != nil {
		return 0, err
	}
	return rows[0].Int("now"), nil
}
