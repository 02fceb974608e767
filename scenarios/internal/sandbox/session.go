package sandbox

import (
	"context"
	"database/sql"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// Session is the one session in which the scenario's SQL runs on this side.
func (s *Side) Session(ctx context.Context) (*sql.Conn, error) {
	if s.session != nil {
		return s.session, nil
	}
	config, err := s.direct().Config()
	if err != nil {
		return nil, err
	}
	config.TLS, config.MultiStatements, config.Params = s.DB.TLS, true, map[string]string{"time_zone": "'+00:00'"}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	s.pool = sql.OpenDB(connector)
	s.session, err = s.pool.Conn(ctx)
	return s.session, err
}

// Exec runs a script in the side's session.
func (s *Side) Exec(ctx context.Context, script string) error {
	session, err := s.Session(ctx)
	if err == nil {
		_, err = session.ExecContext(ctx, withoutDelimiters(script))
	}
	return err
}

var delimiterCommand = regexp.MustCompile(`(?i)^\s*DELIMITER\s+(;|[^\w\s;]+|;;)\s*$`)

// withoutDelimiters rewrites a script for the mysql client, whose DELIMITER the server neither knows nor needs.
func withoutDelimiters(script string) string {
	lines, delimiter := strings.Split(script, "\n"), ";"
	for i, line := range lines {
		if command := delimiterCommand.FindStringSubmatch(line); command != nil {
			lines[i], delimiter = "", command[1]
		} else if statement, ends := strings.CutSuffix(strings.TrimRight(line, " \t"), delimiter); ends && delimiter != ";" {
			lines[i] = statement + ";"
		}
	}
	return strings.Join(lines, "\n")
}

func (s *Side) hangUp() {
	if s.session != nil {
		_ = s.session.Close()
	}
	if s.pool != nil {
		_ = s.pool.Close()
	}
	s.pool, s.session = nil, nil
}
