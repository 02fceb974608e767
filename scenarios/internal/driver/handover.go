package driver

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/scenarios/internal/sandbox"
	"github.com/rowtally/rowtally/scenarios/pipeline"
)

// NewExternal prepares what another pipeline is handed: the marker table, the
// target tables, the job file and the environment.
func NewExternal(ctx context.Context, p *pipeline.Pipeline, b *sandbox.Sandbox, pairs []*plan.Pair) (*External, error) {
	marker, err := markerPair(ctx, b)
	if err != nil {
		return nil, err
	}
	pairs = append(slices.Clone(pairs), marker)
	if err := createTargets(ctx, b.Target.DB, pairs); err != nil {
		return nil, err
	}
	route := (*sandbox.Side).Linked
	if p.Network != "" {
		route = (*sandbox.Side).Peer
	}
	jobFile, workDir := filepath.Join(b.Dir, "job.sql"), filepath.Join(b.Dir, "work")
	if err := os.WriteFile(jobFile, []byte(flinkJob(pairs, route(b.Source), route(b.Target))), 0o600); err != nil {
		return nil, err
	}
	env := slices.Concat(os.Environ(), variables("ROWTALLY_SOURCE", b.Source), variables("ROWTALLY_TARGET", b.Target), []string{
		"ROWTALLY_JOB=" + jobFile, "ROWTALLY_WORKDIR=" + workDir,
		"ROWTALLY_SOURCE_BINLOG_FILE=" + b.Origin.File, fmt.Sprint("ROWTALLY_SOURCE_BINLOG_POSITION=", b.Origin.Offset),
	})
	return &External{pipeline: p, sandbox: b, env: env, marker: marker.Route.Target.SQL()}, os.Mkdir(workDir, 0o700)
}

func variables(prefix string, side *sandbox.Side) []string {
	e := side.Linked()
	for _, path := range []*string{&e.TLS.CA, &e.TLS.Cert, &e.TLS.Key} {
		if absolute, err := filepath.Abs(*path); err == nil && *path != "" { // the commands run in another folder
			*path = absolute
		}
	}
	host, port, _ := net.SplitHostPort(e.Address)
	peerHost, peerPort, _ := net.SplitHostPort(side.Peer().Address)
	return []string{
		prefix + "=" + e.URL(), prefix + "_HOST=" + host, prefix + "_PORT=" + port,
		prefix + "_USER=" + e.User, prefix + "_PASSWORD=" + string(e.Password), prefix + "_DATABASE=" + e.Database,
		prefix + "_PEER_HOST=" + peerHost, prefix + "_PEER_PORT=" + peerPort,
	}
}

func markerPair(ctx context.Context, b *sandbox.Sandbox) (*plan.Pair, error) {
	from := schema.Name{Database: b.Source.Database, Table: sandbox.Marker}
	to := schema.Name{Database: b.Target.Database, Table: sandbox.Marker}
	if b.Source.Server == b.Target.Server && from == to {
		to.Table += "_copy"
	}
	if _, err := b.Source.DB.ExecContext(ctx, "CREATE TABLE "+from.SQL()+" (id BIGINT PRIMARY KEY)"); err != nil {
		return nil, err
	}
	table, err := schema.LoadOne(ctx, b.Source.DB, from)
	if err != nil {
		return nil, err
	}
	return plan.NewPair(table, nil, job.Route{Target: to})
}

// createTargets gives each missing target its source's definition. A declared
// key gets the unique index that an upsert by INSERT needs.
func createTargets(ctx context.Context, db *conn.DB, pairs []*plan.Pair) error {
	session, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer session.Close()
	statements := []string{"SET foreign_key_checks = 0"}
	for _, group := range plan.ByTarget(pairs) {
		pair := group[0]
		if pair.Target != nil {
			continue
		}
		name := pair.Route.Target.SQL()
		_, body, _ := strings.Cut(pair.Source.Create, " (\n")
		statements = append(statements, "CREATE TABLE "+name+" (\n"+body)
		if pair.Upsert() {
			statements = append(statements, "ALTER TABLE "+name+" ADD UNIQUE ("+conn.QuoteAll(pair.Route.Key)+")")
		}
	}
	for _, statement := range append(statements, "SET foreign_key_checks = 1") {
		if _, err := session.ExecContext(ctx, statement); err != nil {
			return fmt.Errorf("create the target tables: %w", err)
		}
	}
	return nil
}
