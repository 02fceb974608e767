package conn

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"time"
)

// Server is what a server said about itself when the pool was opened.
type Server struct {
	Version string // as the server spells it, such as "5.7.20-log"
	Release int    // 50720 for 5.7.20
	UUID    string
	// Variables holds every global variable, by name.
	Variables Record
	// RoundTrip is how long the server took to answer a ping.
	RoundTrip time.Duration
}

// AtLeast reports whether the server is this release (80400 for 8.4.0) or a later one.
func (s Server) AtLeast(release int) bool { return s.Release >= release }

// On reports whether a global switch is on.
func (s Server) On(variable string) bool { return s.Variables[variable] == "ON" }

// Same reports whether both are one server. A clone of a data folder keeps the
// UUID, so where the server runs counts too.
func (s Server) Same(other Server) bool {
	for _, name := range []string{"server_uuid", "hostname", "port", "datadir"} {
		if s.Variables[name] != other.Variables[name] {
			return false
		}
	}
	return true
}

// FoldsNames reports whether database and table names ignore letter case.
func (s Server) FoldsNames() bool { return s.Variables.Int("lower_case_table_names") != 0 }

// MaxPacket is the largest statement that the server takes, in bytes.
func (s Server) MaxPacket() int {
	n, _ := strconv.Atoi(s.Variables["max_allowed_packet"])
	return n
}

func readServer(ctx context.Context, pool *sql.DB) (Server, error) {
	rows, err := records(ctx, pool, "SHOW GLOBAL VARIABLES")
	if err != nil {
		return Server{}, err
	}
	variables := make(Record, len(rows))
	for _, row := range rows {
		variables[row["variable_name"]] = row["value"]
	}
	server := Server{Version: variables["version"], UUID: variables["server_uuid"], Variables: variables}
	var major, minor, patch int
	if _, err := fmt.Sscanf(server.Version, "%d.%d.%d", &major, &minor, &patch); err != nil {
		return Server{}, fmt.Errorf("read the server's version %q: %w", server.Version, err)
	}
	server.Release = major*10000 + minor*100 + patch
	asked := time.Now()
	err = pool.PingContext(ctx)
	server.RoundTrip = time.Since(asked)
	return server, err
}
