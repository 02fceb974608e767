package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// Restart shuts a side's server down, or crashes it, and starts it again.
func (b *Sandbox) Restart(ctx context.Context, side *Side, crash bool) error {
	if crash {
		if err := side.Server.Kill(ctx); err != nil {
			return err
		}
	}
	// An interrupt must not leave the server down for the cleanup.
	if err := side.Server.Restart(context.WithoutCancel(ctx)); err != nil {
		return err
	}
	for _, s := range []*Side{b.Source, b.Target} {
		if s.Server == side.Server {
			s.hangUp()
			if err := s.applySettings(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

// Rotate starts a new binlog file.
func (s *Side) Rotate(ctx context.Context) error {
	_, err := s.DB.ExecContext(ctx, "FLUSH BINARY LOGS")
	return err
}

// Purge rotates the binlog and deletes the older files. The server spares a file
// that is being read, and may not have noticed yet that a reader is gone; so
// where no sync is running, any reader is ended.
func (s *Side) Purge(ctx context.Context, syncRuns bool) error {
	if err := s.Rotate(ctx); err != nil {
		return err
	}
	for {
		logs, err := s.DB.Records(ctx, "SHOW BINARY LOGS")
		if err != nil || len(logs) == 1 {
			return err
		}
		if _, err := s.DB.ExecContext(ctx, "PURGE BINARY LOGS TO ?", logs[len(logs)-1]["log_name"]); err != nil || syncRuns {
			return err
		}
		if err := s.kill(ctx, "command LIKE 'Binlog Dump%'"); err != nil {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// kill ends the client sessions that meet a condition on the process list.
func (s *Side) kill(ctx context.Context, condition string) error {
	sessions, err := s.DB.Records(ctx, "SELECT id FROM information_schema.processlist WHERE user <> 'system user' AND "+condition)
	for _, session := range sessions {
		_, _ = s.DB.ExecContext(ctx, "KILL "+session["id"]) // it may have ended by itself
	}
	return err
}

var number = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

func (s *Side) setGlobal(ctx context.Context, name, value string) error {
	if !number.MatchString(value) {
		value = conn.Text(value)
	}
	_, err := s.DB.ExecContext(ctx, "SET GLOBAL "+name+" = "+value)
	return err
}

func (s *Side) applySettings(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(s.settings)) {
		if err := s.setGlobal(ctx, name, s.settings[name]); err != nil {
			return fmt.Errorf("set %s: %w", name, err)
		}
	}
	// A session keeps the values that it started with.
	s.DB.SetMaxIdleConns(0)
	s.DB.SetMaxIdleConns(4)
	return nil
}

// restore rolls back prepared XA transactions, and puts back the global variables as they were on connecting.
func (s *Side) restore(ctx context.Context) error {
	now, err := s.DB.Records(ctx, "SHOW GLOBAL VARIABLES")
	if err != nil {
		return err
	}
	for _, variable := range now {
		name := variable["variable_name"]
		if before := s.DB.Server.Variables[name]; before != variable["value"] && !strings.HasPrefix(name, "gtid_") {
			_ = s.setGlobal(ctx, name, before) // some change by themselves, and are read-only
		}
	}
	prepared, err := s.DB.Records(ctx, "XA RECOVER")
	for _, xa := range prepared {
		id, split := xa["data"], xa.Int("gtrid_length")
		// One that the closing session still owns cannot be named yet; 5.7 hands it over a moment later.
		for range 100 {
			if _, err := s.DB.ExecContext(ctx, fmt.Sprintf("XA ROLLBACK X'%X', X'%X', %d", id[:split], id[split:], xa.Int("formatid"))); err == nil {
				break
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
	return err
}

// close drops the databases whose names start with prefix.
func (s *Side) close(ctx context.Context, prefix string, exclusive bool) error {
	if s.Proxy != nil {
		s.Proxy.Close()
	}
	if s.DB == nil {
		return nil
	}
	defer s.DB.Close()
	// A statement whose client is gone runs on, and keeps its locks.
	restoreErr := s.kill(ctx, "LOCATE('"+prefix+"', db) = 1")
	if exclusive {
		restoreErr = errors.Join(restoreErr, s.restore(ctx))
	}
	databases, err := schema.Databases(ctx, s.DB)
	if err != nil {
		return err
	}
	session, err := s.DB.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	_, err = session.ExecContext(ctx, "SET foreign_key_checks = 0")
	for _, name := range databases {
		if err == nil && strings.HasPrefix(name, prefix) {
			_, err = session.ExecContext(ctx, "DROP DATABASE IF EXISTS "+conn.Quote(name))
		}
	}
	return errors.Join(restoreErr, err)
}
