package load_test

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/job"
)

const script = `CREATE TABLE src (id INT, name STRING, score DECIMAL(10, 2)) WITH (
  'connector' = 'mysql-cdc', 'hostname' = 'old.invalid', 'port' = '4000',
  'username' = 'reader', 'password' = 'hunter2',
  'database-name' = 'shop', 'table-name' = 'user'
);
CREATE TABLE dst (id INT, name STRING, score INT, PRIMARY KEY (id, name) NOT ENFORCED) WITH (
  'connector' = 'jdbc', 'url' = 'jdbc:mysql://new.invalid/copy?rewriteBatchedStatements=true',
  'username' = 'writer', 'password' = 'hunter3', 'driver' = 'com.mysql.cj.jdbc.Driver',
  'table-name' = 'user_new'
);
INSERT INTO dst SELECT id, name, score FROM src;
`

const catalog = `CREATE CATALOG live WITH ('type' = 'mysql', 'hostname' = 'old.invalid', 'username' = 'reader', 'default-database' = 'shop');
CREATE CATALOG spare WITH ('type' = 'jdbc', 'base-url' = 'jdbc:mysql://new.invalid:4001', 'username' = 'writer', 'default-database' = 'copy');
`

func edited(oldnew ...string) string {
	text := script
	for i := 0; i < len(oldnew); i += 2 {
		if !strings.Contains(text, oldnew[i]) {
			panic("the script has no " + oldnew[i])
		}
		text = strings.Replace(text, oldnew[i], oldnew[i+1], 1)
	}
	return text
}

func withSourceOptions(options string) string {
	return edited(`'table-name' = 'user'`, `'table-name' = 'user', `+options)
}

var _ = Describe("a Flink SQL script", func() {
	It("names both servers, the columns and the key", func() {
		j := must(read("job.sql", script))
		Expect(j.Source).To(Equal(conn.Endpoint{Network: "tcp", Address: "old.invalid:4000", User: "reader", Password: "hunter2"}))
		Expect(j.Target).To(Equal(conn.Endpoint{Network: "tcp", Address: "new.invalid:3306", User: "writer", Password: "hunter3"}))
		Expect(routes(j, "shop.user")).To(ConsistOf("copy.user_new [id name score]>[id name score] [id name]"))
		Expect(routes(j, "shop.user_new")).To(BeEmpty())
		Expect(routes(j, "other.user")).To(BeEmpty())
		Expect(j.Unused).To(ConsistOf("driver", "rewriteBatchedStatements"))
	})

	DescribeTable("means the same however it is written", func(text string) {
		want, got := must(read("job.sql", script)), must(read("JOB.SQL", text))
		Expect(got.Source).To(Equal(want.Source))
		Expect(got.Target).To(Equal(want.Target))
		Expect(routes(got, "shop.user")).To(Equal(routes(want, "shop.user")))
	},
		Entry("saved on Windows", "\ufeff"+strings.ReplaceAll(script, "\n", "\r\n")),
		Entry("in lower case", strings.ToLower(script)),
		Entry("with no last semicolon", strings.TrimSuffix(script, ";\n")),
		Entry("with comments", edited("WITH (\n", "WITH ( -- 源表，it's ${UNSET};\n /* 多行\n; */ // 注释\n")),
		Entry("with wide and unbreakable spaces", edited("INSERT INTO", "INSERT\u00a0\u3000INTO")),
		Entry("with a bare number", edited("'4000'", "4000")),
		Entry("with variables", edited("'4000'", "${PORT}", "'user'", "'${TABLE}'")),
		Entry("with a comma after the last option", edited("'user'", "'user',")),
		Entry("with backticks and aliases", edited("id, name, score FROM src", "s.`id`, NAME AS `from`, score x FROM `src` AS s")),
		Entry("with MySQL's types", edited("id INT, name STRING, score INT", "id BIGINT(20) UNSIGNED NOT NULL, name varchar(10) NULL, score TIMESTAMP_LTZ(3)")),
		Entry("with a star", edited("id, name, score FROM", "* FROM")),
		Entry("with a column list", edited("INTO dst", "INTO dst (id, name, score)")),
		Entry("as temporary tables", edited("TABLE src", "TEMPORARY TABLE IF NOT EXISTS src")),
		Entry("after dropping the names", "DROP TABLE IF EXISTS src;;"+script),
		Entry("in a statement set", edited("INSERT", "BEGIN STATEMENT SET; INSERT")+"END;"),
		Entry("in the newer statement set", edited("INSERT", "EXECUTE STATEMENT SET BEGIN INSERT")+"END"),
		Entry("with settings", "SET 'execution.checkpointing.interval' = '3s';\nSET table.exec.state.ttl = 1 h;\n"+script),
		Entry("with the rds connector", edited("'jdbc'", "'rds'", "'username' = 'writer'", "'userName' = 'writer'", "'table-name' = 'user_new'", "'tableName' = 'user_new'")),
		Entry("with the mysql connector", edited("'mysql-cdc'", "'mysql'", "'jdbc', 'url' = 'jdbc:mysql://new.invalid/copy?rewriteBatchedStatements=true'",
			"'mysql', 'hostname' = 'new.invalid', 'database-name' = 'copy'")),
		Entry("with columns that it does not select", edited("score DECIMAL(10, 2))", `score DOUBLE PRECISION NOT NULL COMMENT ',', m MAP<STRING, ARRAY<INT>>,
			at TIMESTAMP(3) WITH LOCAL TIME ZONE METADATA FROM 'op_ts' VIRTUAL, p AS PROCTIME(), WATERMARK FOR at AS at - INTERVAL '5' SECOND) COMMENT 'x'`)),
	)

	It("keeps a variable's value out of the syntax", func() {
		Expect(must(read("job.sql", edited("hunter2", "${PASSWORD}$${X}"))).Source.Password).To(BeEquivalentTo("it's; -- fine${X}"))
	})

	It("matches columns by position, and takes an inline key", func() {
		j := must(read("job.sql", edited("id INT, name STRING, score INT, PRIMARY KEY (id, name) NOT ENFORCED", "a INT PRIMARY KEY, b STRING", "id, name, score FROM", "score, id FROM")))
		Expect(routes(j, "shop.user")).To(ConsistOf("copy.user_new [score id]>[a b] [a]"))
	})

	It("merges the tables that its expressions match in full", func() {
		j := must(read("job.sql", edited("'shop'", "'shop_[0-9]+'", "'user'", "'user|member'")))
		Expect(routes(j, "shop_1.user")).To(HaveLen(1))
		Expect(routes(j, "shop_22.member")).To(Equal(routes(j, "shop_1.user")))
		Expect(routes(j, "shop_1.user_old")).To(BeEmpty())
		Expect(j.ReadsDatabase("shop_1x")).To(BeFalse())
	})

	It("reads a catalog's table with a hint", func() {
		j := must(read("job.sql", catalog+script[strings.Index(script, "CREATE TABLE dst"):strings.Index(script, "INSERT")]+
			"INSERT INTO dst SELECT * FROM `live`.`shop`.`${TABLE}` /*+ OPTIONS('server-id'='6000-6018', 'scan.incremental.snapshot.enabled'='false') */"))
		Expect(routes(j, "shop.user")).To(ConsistOf("copy.user_new []>[id name score] [id name]"))
		Expect(j.ServerIDs).To(Equal([2]uint32{6000, 6018}))
		Expect(j.Threads).To(Equal(1))
	})

	It("follows USE, for several statements", func() {
		j := must(read("job.sql", catalog+"USE CATALOG live; INSERT INTO spare.copy.a SELECT * FROM a; USE crm; INSERT INTO spare.copy.b SELECT x FROM b"))
		Expect(routes(j, "shop.a")).To(ConsistOf("copy.a []>[] []"))
		Expect(routes(j, "crm.b")).To(ConsistOf("copy.b [x]>[] []"))
		Expect(j.Target.Address).To(Equal("new.invalid:4001"))
	})

	DescribeTable("starts where Flink would", func(options string, want job.Snapshot) {
		want.ChunkSize = job.DefaultChunkSize
		Expect(snapshot(must(read("job.sql", withSourceOptions(options))), "shop.user")).To(Equal(want))
	},
		Entry(nil, "'scan.startup.mode' = 'latest-offset'", job.Snapshot{Mode: job.SchemaOnly}),
		Entry(nil, "'scan.startup.mode' = 'EARLIEST-OFFSET'", job.Snapshot{Mode: job.Never}),
		Entry(nil, "'scan.startup.mode' = 'snapshot'", job.Snapshot{Mode: job.InitialOnly}),
		Entry(nil, "'debezium.snapshot.mode' = 'schema_only'", job.Snapshot{Mode: job.Initial}),
		Entry(nil, "'debezium.snapshot.mode' = 'no_data', 'scan.startup.mode' = 'initial', 'scan.incremental.snapshot.enabled' = false", job.Snapshot{Mode: job.SchemaOnly}),
		Entry(nil, "'scan.startup.timestamp-millis' = 1700000000000", job.Snapshot{Mode: job.Initial}),
		Entry(nil, "'scan.startup.mode' = 'timestamp', 'scan.startup.timestamp-millis' = 1700000000000", job.Snapshot{Mode: job.Timestamp, Time: time.UnixMilli(17e11).UTC()}),
		Entry(nil, "'scan.startup.specific-offset.pos' = '154', 'scan.startup.specific-offset.file' = 'b.000002', 'scan.startup.mode' = 'specific-offset'",
			job.Snapshot{Mode: job.SpecificOffset, File: "b.000002", Offset: 154}),
	)

	It("reads Flink's durations, zones and TLS properties", func() {
		j := must(read("job.sql", withSourceOptions(`'connect.timeout' = '1 min', 'heartbeat.interval' = '500', 'connect.max-retries' = 0,
			'server-time-zone' = 'GMT+8', 'jdbc.properties.sslMode' = 'VERIFY_CA', 'jdbc.properties.useSSL' = 'false'`)))
		Expect(j.Source.ConnectTimeout).To(Equal(time.Minute))
		Expect(j.Heartbeat).To(Equal(500 * time.Millisecond))
		Expect(j.WithDefaults().MaxRetries).To(BeNumerically("<", 0))
		Expect(time.Unix(0, 0).In(j.TimeZone).Hour()).To(Equal(8))
		Expect(j.Source.TLS.Mode).To(Equal(conn.TLSVerifyCA))
	})

	DescribeTable("is refused with its place and cause", func(text, message string) {
		_, err := read("job.sql", text)
		Expect(err).To(MatchError(ContainSubstring(message)))
		Expect(err.Error()).NotTo(ContainSubstring("hunter"))
	},
		Entry("WHERE", edited("FROM src", "FROM src WHERE id < 5"), "job.sql:11:49: WHERE is not supported"),
		Entry("a join", edited("FROM src", "FROM src a LEFT JOIN src b ON a.id = b.id"), "job.sql:11:51: a JOIN is not supported"),
		Entry("a function", edited("id, name, score FROM", "id, UPPER(name), score FROM"), "job.sql:11:28: an expression"),
		Entry("arithmetic", edited("score FROM", "score + 1 FROM"), "job.sql:11:34: an expression"),
		Entry("a string", edited("name, score FROM", "'name', score FROM"), "job.sql:11:28: an expression"),
		Entry("DISTINCT", edited("SELECT", "SELECT DISTINCT"), "job.sql:11:24: an expression"),
		Entry("a misspelt option", edited("'hostname'", "'hostnme'"), `job.sql:2:30: unknown option "hostnme"; did you mean "hostname"?`),
		Entry("a misspelt required option", edited("'table-name'", "'table_name'"), `job.sql:4:29: unknown option "table_name"; did you mean "table-name"?`),
		Entry("a misspelt keyword", edited("SELECT", "SELCT"), `job.sql:11:17: unexpected "SELCT"; expected INSERT INTO`),
		Entry("fused keywords", edited("CREATE TABLE dst", "CREATETABLEdst"), `job.sql:6:1: unexpected "CREATETABLEdst"; spaces are missing in or after CREATE TABLE`),
		Entry("a fused key", edited("PRIMARY KEY", "PRIMARYKEY"), "job.sql:6:51: unexpected \"PRIMARYKEY\"; spaces are missing in or after PRIMARY KEY"),
		Entry("a misspelt table", edited("FROM src", "FROM scr"), `job.sql:11:45: unknown table "scr"; did you mean "src"?`),
		Entry("a misspelt column", edited("SELECT id, name", "SELECT id, namr"), `job.sql:11:28: src: unknown column "namr"; did you mean "name"?`),
		Entry("a misspelt key", edited("KEY (id, name)", "KEY (id, nam)"), `unknown column "nam"`),
		Entry("a forgotten comma", edited("id INT, name", "id INT name"), `job.sql:1:26: unexpected "name"`),
		Entry("a forgotten semicolon", script+"SET a = b\nINSERT INTO dst SELECT * FROM src", `job.sql:13:1: unexpected "INSERT"; end the statement before it with a semicolon`),
		Entry("too few columns", edited("name, score FROM", "name FROM"), "dst takes 3 columns"),
		Entry("a quote in a password", edited("hunter2", "a'hunter'2"), "job.sql:3:"),
		Entry("an open comment", script+"/* INSERT", "job.sql:12:1: this /* is never closed"),
		Entry("a full-width comma", edited("id, name, score FROM", "id，name, score FROM"), "job.sql:11:26: unexpected character"),
		Entry("an unset variable", edited("'reader'", "'${WHO}'"), "job.sql:3:16: the environment variable WHO is not set"),
		Entry("another connector", edited("'jdbc'", "'kafka'"), `job.sql:7:3: connector: expected jdbc, rds or mysql, not "kafka"`),
		Entry("an option that changes the result", withSourceOptions("'debezium.skipped.operations' = 'd'"), "would change the result"),
		Entry("a start with no place", withSourceOptions("'scan.startup.mode' = 'timestamp'"), "job.sql:4:52: scan.startup.mode: timestamp needs"),
		Entry("a broken expression", edited("'user'", "'user('"), "job.sql:4:29: table-name: error parsing regexp"),
		Entry("a computed column", edited("score DECIMAL(10, 2)", "score AS id * 2"), "computed or metadata column"),
		Entry("a second source server", script+strings.NewReplacer("src", "src2", "dst", "dst2", "old.", "older.").Replace(script), "job.sql:12:14: a job has one source server"),
		Entry("a second target server", script+strings.NewReplacer("src", "src2", "dst", "dst2", "new.", "newer.").Replace(script), "a job has one target server"),
		Entry("no INSERT", edited("INSERT", "-- INSERT"), "syncs nothing"),
		Entry("an undeclared catalog", edited("FROM src", "FROM live.shop.user"), `unknown catalog "live"`),
		Entry("deep nesting", edited("score FROM", strings.Repeat("(", 1000)), "deeper than the limit"),
	)

	It("gives way to flags", func() {
		j := must(read("job.sql", withSourceOptions("'scan.startup.mode' = 'snapshot', 'scan.incremental.snapshot.chunk.size' = 7"),
			"--source", "mysql://me@other.invalid/stage", "--target", "mysql://me@other.invalid/out",
			"--snapshot-mode", "always", "--upsert-key", "user=id", "--rename", "user=people"))
		Expect(j.Source.Password).To(BeEmpty(), "the file's password is for the file's host")
		Expect(routes(j, "stage.user")).To(ConsistOf("out.people [id name score]>[id name score] [id]"))
		Expect(routes(j, "shop.user")).To(BeEmpty())
		Expect(snapshot(j, "stage.user")).To(Equal(job.Snapshot{Mode: job.Always, ChunkSize: 7}))
	})
})
