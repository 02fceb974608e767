package load

import (
	"slices"
	"strings"
)

// scope is a set of places in job files where an option may stand.
type scope uint

const (
	cdcSource scope = 1 << iota // mysql-cdc, mysql, a pipeline's source, or any source's hint
	hostSink                    // mysql, or a pipeline's sink
	jdbcTable                   // jdbc or rds
	mysqlCatalog
	jdbcCatalog
	setStatement
	pipelineBlock

	byHost    = cdcSource | hostSink | mysqlCatalog
	anyServer = byHost | jdbcTable | jdbcCatalog
	anySink   = hostSink | jdbcTable
)

// names are an option's names in job files. A name that ends in * is a prefix.
type names map[scope][]string

func in(where scope, list ...string) names { return names{where: list} }

func (n names) and(where scope, list ...string) names {
	n[where] = list
	return n
}

func (n names) within(where scope) []string {
	var list []string
	for s, more := range n {
		if s&where != 0 {
			list = append(list, more...)
		}
	}
	return list
}

func (n names) has(where scope, name string) bool {
	for s, list := range n {
		if s&where != 0 && slices.ContainsFunc(list, func(known string) bool {
			prefix, open := strings.CutSuffix(known, "*")
			return strings.EqualFold(known, name) || (open && strings.HasPrefix(strings.ToLower(name), prefix))
		}) {
			return true
		}
	}
	return false
}

// driverPrefixes start options that are parameters of the connection.
var driverPrefixes = []string{"jdbc.properties.", "debezium.database."}

// unusedOptions tune Flink, and cannot change what the target ends up holding.
var unusedOptions = names{
	cdcSource: strings.Fields(`
		connection.pool.size scan.snapshot.fetch.size chunk-meta.group.size chunk-key.even-distribution.factor.*
		split-key.even-distribution.factor.* scan.incremental.close-idle-reader.enabled scan.newly-added-table.enabled
		scan.binlog.newly-added-table.enabled scan.incremental.snapshot.backfill.skip
		scan.incremental.snapshot.unbounded-chunk-first.enabled scan.parse.online.schema.changes.enabled
		scan.only.deserialize.captured.tables.changelog.enabled scan.parallel-deserialize-changelog.enabled
		schema-change.enabled include-comments.enabled treat-tinyint1-as-boolean.enabled use.legacy.json.format
		debezium.snapshot.locking.mode debezium.snapshot.fetch.size debezium.snapshot.lock.timeout.ms
		debezium.min.row.count.to.stream.results debezium.max.batch.size debezium.max.queue.size* debezium.poll.interval.ms
		debezium.connect.* debezium.heartbeat.interval.ms debezium.database.history.* debezium.schema.history.*
		debezium.include.schema.changes debezium.decimal.handling.mode debezium.bigint.unsigned.handling.mode
		debezium.time.precision.mode debezium.inconsistent.schema.handling.mode debezium.binlog.buffer.size`),
	anySink: strings.Fields(`
		driver sink.buffer-flush.* sink.max-retries sink.parallelism connection.max-retry-timeout connection.pool.size
		lookup.* scan.fetch-size scan.auto-commit scan.partition.* server-time-zone
		batchSize bufferSize flushIntervalMs maxRetryTimes connectionMaxActive`),
	mysqlCatalog | jdbcCatalog: {"property-version", "driver", "catalog.table.*"},
	setStatement: strings.Fields(`
		execution.* state.* table.* pipeline.* restart-strategy* sql-client.* taskmanager.* jobmanager.* yarn.* kubernetes.*
		rest.* metrics.* high-availability* heartbeat.* cluster.* env.* classloader.* akka.* pekko.* web.*`),
	pipelineBlock: {"local-time-zone", "execution.runtime-mode", "schema.operator.uid", "operator.uid.prefix", "schema-operator.rpc-timeout"},
}

// refusedOptions would change the result.
var refusedOptions = names{
	cdcSource: strings.Fields(`
		scan.startup.specific-offset.skip-events scan.startup.specific-offset.skip-rows scan.read-changelog-as-append-only.enabled
		metadata.list debezium.skipped.operations debezium.column.* debezium.table.* debezium.database.include.list
		debezium.database.exclude.list debezium.snapshot.select.statement.overrides* debezium.snapshot.include.collection.list
		debezium.gtid.source.* debezium.converters debezium.transforms* debezium.event.* debezium.heartbeat.action.query`),
	anySink: strings.Fields(`
		sink.ignore-delete sink.ignore-null-when-update sink.delete-strategy ignoreDelete excludeUpdateColumns
		include.schema.changes exclude.schema.changes`),
	setStatement:  {"table.exec.sink.not-null-enforcer", "table.exec.sink.type-length-enforcer"},
	pipelineBlock: {"user-defined-function", "model"},
}
