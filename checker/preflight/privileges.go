package preflight

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/mysql"

	"github.com/rowtally/rowtally/checker/preflight/finding"
	"github.com/rowtally/rowtally/checker/preflight/internal/grants"
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// need is a privilege that the job uses on a table, or on the server.
type need struct {
	privilege string
	on        schema.Name
	// later says that only a schema change, or nothing that can be probed, will need it.
	later bool
}

var (
	rowPrivileges = []string{"SELECT", "INSERT", "UPDATE", "DELETE"}
	ddlPrivileges = []string{"CREATE", "ALTER", "DROP", "INDEX", "REFERENCES"}
)

// absentTable is a name that no selected table has. A server checks privileges before it looks for a table.
const absentTable = plan.ShadowPrefix + "preflight"

// checkPrivileges takes its suspicions from SHOW GRANTS, and makes one a blocker
// only if the server then refuses a harmless probe.
func (s *survey) checkPrivileges(ctx context.Context) error {
	source, err := grants.Read(ctx, s.Source)
	if err != nil {
		return fmt.Errorf("source: %w", err)
	}
	if s.targetAccount, err = grants.Read(ctx, s.Target); err != nil {
		return fmt.Errorf("target: %w", err)
	}
	state, err := schema.List(ctx, s.Target, s.Job.StateDB)
	if err != nil {
		return fmt.Errorf("target: %w", err)
	}
	s.reportLacking(ctx, "source", s.Source, source, s.sourceNeeds())
	s.reportLacking(ctx, "target", s.Target, s.targetAccount, s.targetNeeds(state))
	for _, database := range s.sourceDatabases() {
		if !source.Has("SELECT", schema.Name{Database: database}) && source.HasTableGrants(database) {
			s.warn(noTable, fmt.Sprintf("the source account %s has grants on single tables of %s, and the job leaves out any table that it cannot see", source.Name, database),
				"if the job should take them all, run "+source.Grant([]string{"SELECT"}, database))
		}
	}
	return ctx.Err()
}

// withGrant adds the likely fix to a failure to find the job's tables, if the account may not read their database.
func withGrant(ctx context.Context, p *plan.Plan, failure error) error {
	database := p.Job.Source.Database
	account, err := grants.Read(ctx, p.Source)
	if err != nil || database == "" || account.Has("SELECT", schema.Name{Database: database}) {
		return failure
	}
	return fmt.Errorf("%w; if the source account should see all of %s, run %s", failure, database, account.Grant([]string{"SELECT", "LOCK TABLES"}, database))
}

func (s *survey) sourceNeeds() []need {
	needs := []need{{privilege: "REPLICATION CLIENT"}, {privilege: "REPLICATION SLAVE"}}
	for _, pair := range s.Pairs {
		needs = append(needs, need{privilege: "SELECT", on: pair.Source.Name})
		if pair.Route.Snapshot.Mode.Copies() {
			needs = append(needs, need{privilege: "LOCK TABLES", on: schema.Name{Database: pair.Source.Name.Database}})
		}
	}
	return needs
}

func (s *survey) targetNeeds(stateTables []schema.Name) []need {
	var needs []need
	add := func(on schema.Name, creates, changes bool) {
		for _, privilege := range rowPrivileges {
			needs = append(needs, need{privilege: privilege, on: on})
		}
		for _, privilege := range ddlPrivileges {
			if creates || changes {
				needs = append(needs, need{privilege: privilege, on: on, later: !creates || privilege != "CREATE"})
			}
		}
	}
	follows := s.Job.SchemaChanges == job.FollowChanges
	for _, pair := range s.Pairs {
		add(pair.Route.Target, pair.Target == nil, follows && pair.Route.Snapshot.Mode.Follows())
	}
	if !s.targetAccount.HasTableGrants(s.Job.StateDB) {
		add(schema.Name{Database: s.Job.StateDB, Table: absentTable}.On(s.Target.Server), len(stateTables) == 0, follows)
	}
	return needs
}

// reportLacking gives one finding per database, at the cost of one probe per privilege.
func (s *survey) reportLacking(ctx context.Context, side string, db *conn.DB, account grants.Account, needs []need) {
	suspects := map[string][]need{}
	for _, n := range needs {
		if account.Has(n.privilege, n.on) {
			continue
		}
		known := suspects[n.on.Database]
		if at := slices.IndexFunc(known, func(k need) bool { return k.privilege == n.privilege }); at < 0 {
			suspects[n.on.Database] = append(known, n)
		} else if known[at].later {
			known[at] = n
		}
	}
	for _, database := range slices.Sorted(maps.Keys(suspects)) {
		severity, lacking := finding.Warning, []string(nil)
		for _, n := range suspects[database] {
			if n.later || refused(ctx, db, n) {
				lacking = append(lacking, n.privilege)
				if !n.later {
					severity = finding.Blocker
				}
			}
		}
		if len(lacking) == 0 {
			continue
		}
		message := fmt.Sprintf("the %s account %s lacks %s", side, account.Name, strings.Join(lacking, ", "))
		if database != "" {
			message += " on the database " + database
		}
		if severity == finding.Warning {
			message += ", which it needs to create tables and to follow schema changes"
		}
		s.add(severity, noTable, message, "on the "+side+", run "+account.Grant(lacking, database))
	}
}

// refused reports whether the server denies the privilege. Statements that would
// write are prepared, which checks privileges, and never run.
func refused(ctx context.Context, db *conn.DB, n need) bool {
	run := func(query string) error {
		_, err := db.Records(ctx, query)
		return err
	}
	prepare := func(format string) bool {
		statement, err := db.PrepareContext(ctx, fmt.Sprintf(format, n.on.SQL()))
		if err == nil {
			err = statement.Close()
		}
		return conn.Denied(err)
	}
	switch n.privilege {
	case "REPLICATION CLIENT":
		return conn.Denied(run("SHOW BINARY LOGS"))
	case "REPLICATION SLAVE":
		return conn.Denied(run(replicasQuery(db.Server)))
	case "LOCK TABLES":
		return conn.Is(run("LOCK TABLES "+schema.Name{Database: n.on.Database, Table: absentTable}.SQL()+" READ"), mysql.ER_DBACCESS_DENIED_ERROR)
	case "SELECT":
		return prepare("SELECT * FROM %s")
	case "INSERT":
		return prepare("INSERT INTO %s VALUES ()")
	case "UPDATE":
		return prepare("UPDATE %s SET " + absentTable + " = 0")
	case "DELETE":
		return prepare("DELETE FROM %s")
	default:
		return prepare("CREATE TABLE %s (id INT PRIMARY KEY)")
	}
}
