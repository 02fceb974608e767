package load

import (
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
)

// Group is a set of flags that help shows together, or leaves out.
type Group string

// The groups.
const (
	Servers Group = "Servers"
	Tables  Group = "Tables"
	Reading Group = "Reading"
	Syncing Group = "Syncing"
	State   Group = "Stored progress"
)

// option is one setting of a job. Exactly one of its functions is set.
type option struct {
	flag    string // with SIDE for source and target; empty if only files have it
	group   Group
	help    string // with the value's name in backticks; none for a switch
	list    bool   // the flag may be repeated
	keys    names
	choices []string // for the shell to complete

	onJob    func(*job.Job, string) error
	onFlow   func(*job.Flow, string) error
	onServer func(*server, string) error
}

// options are applied in this order.
var options = []option{
	{flag: "SIDE", group: Servers, help: "`URL` of the SIDE: mysql://user:password@host:port/database, JDBC or a Go DSN (default $ROWTALLY_UPPER)",
		onServer: (*server).replace},
	{keys: in(jdbcTable, "url").and(jdbcCatalog, "base-url"), onServer: (*server).setURL},
	{keys: in(byHost, "hostname"), onServer: (*server).setHost},
	{keys: in(byHost, "port"), onServer: (*server).setPort},
	{keys: in(anyServer, "username", "userName"), onServer: param("user")},
	{keys: in(anyServer, "password"), onServer: param("password")},
	{keys: in(anyServer, "connect.timeout"), onServer: func(s *server, v string) error { return setDuration(&s.ConnectTimeout, v) }},
	{flag: "SIDE-password-file", group: Servers, help: "`FILE` that holds the password (or set $ROWTALLY_UPPER_PASSWORD)", onServer: (*server).readPassword},
	{flag: "SIDE-option-group", group: Servers, help: "take what the URL leaves out from this `GROUP` of ~/.my.cnf, or FILE:GROUP",
		onServer: func(s *server, v string) error { s.group = v; return nil }},
	{flag: "SIDE-ssl-mode", group: Servers, help: "`MODE`: disabled, preferred, required, verify-ca or verify-identity",
		choices: strings.Fields("disabled preferred required verify-ca verify-identity"), onServer: param("ssl-mode")},
	{flag: "SIDE-ssl-ca", group: Servers, help: "PEM `FILE` of the authority that signed the server's certificate", onServer: param("ssl-ca")},
	{flag: "SIDE-ssl-cert", group: Servers, help: "PEM `FILE` of the client certificate", onServer: param("ssl-cert")},
	{flag: "SIDE-ssl-key", group: Servers, help: "PEM `FILE` of the client key", onServer: param("ssl-key")},

	{flag: "tables", group: Tables, list: true, help: "`NAMES` or globs; db.table if the URL names no database (default every base table)",
		onFlow: func(f *job.Flow, v string) error { return addNames(&f.Tables, v) }},
	{flag: "exclude", group: Tables, list: true, help: "`NAMES` or globs to leave out",
		onFlow: func(f *job.Flow, v string) error { f.Skip = nil; return addNames(&f.Exclude, v) }},
	{flag: "rename", group: Tables, list: true, help: "`SOURCE=TARGET` table of another name; a glob merges several into one", onFlow: addRename},
	{flag: "upsert-key", group: Tables, list: true, help: "`TABLE=COL[,COL...]` keeps one target row per key, the newest", onFlow: addUpsertKey},
	{flag: "time-zone", group: Tables, help: "`ZONE` in which a TIMESTAMP lands in a DATETIME column (default UTC)",
		keys: in(cdcSource|mysqlCatalog, "server-time-zone"), onJob: setTimeZone},

	{keys: in(cdcSource, incrementalKey), onJob: setIncremental},
	{flag: "threads", group: Reading, help: withDefault("`N` parallel readers", job.DefaultThreads),
		keys:  in(setStatement, "parallelism.default").and(pipelineBlock, "parallelism"),
		onJob: func(j *job.Job, v string) error { return setNumber(&j.Threads, v, 1, maxThreads) }},
	{flag: "chunk-size", group: Reading, help: withDefault("`N` rows per chunk", job.DefaultChunkSize),
		keys:   in(cdcSource, "scan.incremental.snapshot.chunk.size"),
		onFlow: func(f *job.Flow, v string) error { return setNumber(&f.Snapshot.ChunkSize, v, 1, maxNumber) }},
	{flag: "rate-limit", group: Reading, help: "read at most `N` rows a second from the source",
		onJob: func(j *job.Job, v string) error { return setNumber(&j.Limits.RowsPerSecond, v, 0, maxNumber) }},
	{flag: "max-load", group: Reading, list: true, help: "pause reading while a status `VARIABLE=N` of the source is above N, such as Threads_running=25", onJob: addMaxLoad},

	{flag: "start-position", group: Syncing, help: "with no stored progress, copy nothing and start at this binlog `FILE:OFFSET`", onFlow: setStartPosition},
	{keys: in(cdcSource, offsetKey+"file"), onFlow: func(f *job.Flow, v string) error { return setText(&f.Snapshot.File, v) }},
	{keys: in(cdcSource, offsetKey+"pos"), onFlow: setStartOffset},
	{flag: "start-gtids", group: Syncing, help: "likewise, start after this GTID `SET`", keys: in(cdcSource, offsetKey+"gtid-set"), onFlow: setStartGTIDs},
	{flag: "start-time", group: Syncing, help: "likewise, start at this `TIME`: RFC 3339, or Unix milliseconds", keys: in(cdcSource, timestampKey), onFlow: setStartTime},
	{flag: "snapshot-mode", group: Syncing, help: "`MODE`: initial (default), initial_only, when_needed, always, schema_only or never; or Flink's names",
		choices: strings.Fields("initial initial_only when_needed always schema_only never"),
		keys:    in(cdcSource, startupKey, debeziumKey), onFlow: setSnapshotMode},
	{flag: "existing", group: Syncing, help: "`ACTION` if a snapshot would land on rows in the target: refuse (default), truncate or keep",
		choices: strings.Fields("refuse truncate keep"),
		onJob:   func(j *job.Job, v string) error { return setChoice(&j.Existing, v, job.Refuse, job.Truncate, job.Keep) }},
	{keys: in(pipelineBlock, "schema.change.behavior"), onJob: setSchemaBehavior},
	{flag: "schema-changes", group: Syncing, help: "`ACTION` at a schema change of a synced table: follow (default) or stop",
		choices: strings.Fields("follow stop"),
		onJob: func(j *job.Job, v string) error {
			return setChoice(&j.SchemaChanges, v, job.FollowChanges, job.StopAtChanges)
		}},
	{flag: "recopy", group: Syncing, list: true, help: "copy these `TABLES` again, and swap them in",
		onJob: func(j *job.Job, v string) error { return addNames(&j.Recopy, v) }},
	{flag: "chunk-key", group: Syncing, help: "`COLUMN` to split tables on (default the best index)",
		keys: in(cdcSource, chunkKeyKey), onFlow: func(f *job.Flow, v string) error { return setText(&f.Snapshot.ChunkKey, job.Unquote(v)) }},
	{flag: "lock-non-transactional", group: Syncing, help: "allow a table such as MyISAM to be locked for its whole copy",
		onJob: func(j *job.Job, v string) error { return setSwitch(&j.LockNonTransactional, v) }},
	{flag: "server-id", group: Syncing, help: "`ID` of the binlog reader, or a range such as 5400-6400 (default random)",
		keys: in(cdcSource|mysqlCatalog, "server-id"), onJob: setServerIDs},
	{flag: "heartbeat", group: Syncing, help: withDefault("`DURATION` between signs of life on an idle binlog", job.DefaultHeartbeat),
		keys: in(cdcSource, "heartbeat.interval"), onJob: func(j *job.Job, v string) error { return setDuration(&j.Heartbeat, v) }},
	{flag: "max-retries", group: Syncing, help: withDefault("give up after `N` retries in a row without progress", job.DefaultMaxRetries),
		keys: in(cdcSource, "connect.max-retries"), onJob: setMaxRetries},

	{flag: "state-db", group: State, help: withDefault("`DATABASE` on the target that holds the progress", job.DefaultStateDB),
		onJob: func(j *job.Job, v string) error { return setText(&j.StateDB, v) }},
	{keys: in(setStatement, "pipeline.name").and(pipelineBlock, "name"), onJob: func(j *job.Job, v string) error { j.Name = v; return nil }},
}

// Names that the readers of files look at too.
const (
	incrementalKey = "scan.incremental.snapshot.enabled"
	chunkKeyKey    = "scan.incremental.snapshot.chunk.key-column"
	startupKey     = "scan.startup.mode"
	debeziumKey    = "debezium.snapshot.mode"
	offsetKey      = "scan.startup.specific-offset."
	timestampKey   = "scan.startup.timestamp-millis"
)

func param(name string) func(*server, string) error {
	return func(s *server, value string) error {
		_, err := s.Set(conn.Param{Name: name, Value: value})
		return err
	}
}
