package preflight_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/engine/job"
)

const family = `CREATE TABLE parent (id INT PRIMARY KEY, n INT);
	CREATE TABLE child (id INT PRIMARY KEY, parent INT, CONSTRAINT up FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE)`

var _ = Describe("Preflight of tables", func() {
	var s *setup
	BeforeEach(func() { s = fresh() })

	It("says what a sound job would do, and writes nothing", func() {
		s.src.Exec(family, "CREATE TABLE loose (n FLOAT); CREATE VIEW v AS SELECT 1")
		s.job.Unused = []string{"driver"}
		report := s.report()
		Expect(report.Blocked()).To(BeFalse())
		Expect(s.blockers()).To(Succeed())
		Expect(report.Tables).To(HaveExactElements(
			And(HaveField("Source.Table", "child"), HaveField("Chunking", "50,000 rows by (id)"), HaveField("Locking", "briefly, with cascade group 1")),
			And(HaveField("Source.Table", "loose"), HaveField("Chunking", "one piece"), HaveField("Locking", "briefly, alone")),
			And(HaveField("Source.Table", "parent"), HaveField("Action", "create, copy, follow"), HaveField("CascadeGroup", 1)),
		))
		Expect(report.Unused).To(ConsistOf("driver"))
		Expect(report.Source.UUID).To(Equal(s.src.Rows("SELECT @@server_uuid")[0]))
		Expect(s.found("other-objects")).To(one("warning", "views (1)"))
		Expect(s.dst.Rows("SHOW TABLES")).To(BeEmpty())
		Expect(s.dst.Rows("SHOW DATABASES")).NotTo(ContainElement(s.job.StateDB))
	})

	It("blocks a non-transactional source table only if it would be copied unasked", func() {
		s.src.Exec("CREATE TABLE t (n INT) ENGINE=MyISAM")
		Expect(s.blockers()).To(MatchError(saying(".t: the source table is MyISAM", "--lock-non-transactional")))
		s.job.Flows[0].Snapshot.Mode = job.SchemaOnly
		Expect(s.found("engine")).To(BeEmpty())
		s.job.Flows[0].Snapshot.Mode, s.job.LockNonTransactional = job.Initial, true
		Expect(s.found("engine")).To(one("warning"))
	})

	It("blocks a target table that is not InnoDB, until the fix is run", func() {
		s.src.Exec("CREATE TABLE t (n INT)")
		s.dst.Exec("CREATE TABLE t (n INT) ENGINE=MyISAM")
		Expect(s.blockers()).To(MatchError(saying("the target table is MyISAM")))
		s.fix("engine", s.dst)
		Expect(s.blockers()).To(Succeed())
	})

	It("blocks a column that the target lacks, and one that nothing fills", func() {
		s.src.Exec("CREATE TABLE t (id INT, note TEXT)")
		s.dst.Exec(`CREATE TABLE t (ID INT, must INT NOT NULL, may INT, own INT NOT NULL DEFAULT 1,
			serial INT AUTO_INCREMENT PRIMARY KEY, twice INT AS (ID*2) NOT NULL)`)
		Expect(s.found("columns")).To(ConsistOf(saying("blocker", `unknown column "note"`), saying("blocker", `"must" is NOT NULL`)))
		Expect(s.blockers()).To(MatchError(saying(`"note"`, "the first of 2 blockers")))
	})

	Describe("with a cascading foreign key", func() {
		BeforeEach(func() { s.src.Exec(family) })

		It("blocks a parent outside the selection, but not a child", func() {
			s.job.Flows[0].Tables = []string{"child"}
			Expect(s.blockers()).To(MatchError(saying("up cascades from", "outside the selection")))
			s.job.Flows[0].Tables = []string{"parent"}
			Expect(s.blockers()).To(Succeed())
		})

		It("blocks a target without that very key, until the fix is run", func() {
			s.job.Flows[0].Rename = map[string]string{"parent": "elder"}
			s.dst.Exec("CREATE TABLE elder (id INT PRIMARY KEY, n INT); CREATE TABLE child (id INT PRIMARY KEY, parent INT, FOREIGN KEY (parent) REFERENCES elder (id))")
			Expect(s.blockers()).To(MatchError(saying("has no such key")))
			s.fix("cascade", s.dst)
			Expect(s.blockers()).To(Succeed())
		})

		It("blocks an upsert key only if it can hide rows", func() {
			s.key("parent", "n")
			Expect(s.blockers()).To(MatchError(saying("the upsert key (n) may hide rows")))
			s.key("parent", "id")
			Expect(s.blockers()).To(Succeed())
		})

		It("blocks a merge", func() {
			s.src.Exec("CREATE TABLE other LIKE parent")
			s.job.Flows[0].Rename = map[string]string{"other": "parent"}
			Expect(s.blockers()).To(MatchError(saying("several tables merge")))
		})

		It("blocks a column list that leaves the key out", func() {
			s.job.Flows[0].Shapes = []job.Shape{{Match: job.Pattern{Table: job.Exactly("child")}, From: []string{"id"}}}
			Expect(s.blockers()).To(MatchError(saying("leaves out one of its columns")))
		})
	})

	DescribeTable("rows already in the target",
		func(existing job.Existing, mode job.SnapshotMode, finds OmegaMatcher) {
			s.src.Exec("CREATE TABLE t (n INT)")
			s.dst.Exec("CREATE TABLE t (n INT); INSERT INTO t VALUES (1),(2)")
			s.job.Existing, s.job.Flows[0].Snapshot.Mode = existing, mode
			Expect(s.found("existing-rows")).To(finds)
		},
		Entry("block a copy", job.Refuse, job.Initial, one("blocker", "holds 2 rows", "--existing truncate")),
		Entry("are a warning when they will go", job.Truncate, job.Initial, one("warning", "will delete")),
		Entry("are a warning when they stay", job.Keep, job.Always, one("warning", "doubles")),
		Entry("are fine without a copy", job.Refuse, job.SchemaOnly, BeEmpty()),
	)

	It("warns of triggers on the tables that it writes", func() {
		s.src.Exec("CREATE TABLE t (n INT)")
		s.dst.Exec("CREATE TABLE t (n INT); CREATE TABLE other (n INT)",
			"CREATE TRIGGER bump BEFORE INSERT ON t FOR EACH ROW SET NEW.n = NEW.n + 1",
			"CREATE TRIGGER aside BEFORE INSERT ON other FOR EACH ROW SET NEW.n = 0")
		Expect(s.found("triggers")).To(one("warning t", "bump fires BEFORE each INSERT"))
	})

	DescribeTable("a narrower target column warns, and blocks once a value does not fit",
		func(from, to, fits, misfit string) {
			s.src.Exec("SET sql_mode=''; CREATE TABLE t (c " + from + "); INSERT INTO t VALUES " + fits)
			s.dst.Exec("CREATE TABLE t (c " + to + ")")
			Expect(s.found("narrow-columns")).To(one("warning", "every row fits now"))
			s.src.Exec("INSERT INTO t VALUES (" + misfit + ")")
			Expect(s.found("narrow-columns")).To(one("blocker", "too narrow for 1 row"))
		},
		Entry(nil, "INT", "TINYINT", "(127),(-128),(NULL)", "128"),
		Entry(nil, "INT", "BIGINT UNSIGNED", "(0)", "-1"),
		Entry(nil, "BIGINT UNSIGNED", "BIGINT", "(9223372036854775807)", "9223372036854775808"),
		Entry(nil, "DECIMAL(8,3)", "DECIMAL(9,2)", "(1.25)", "1.255"),
		Entry(nil, "INT", "DECIMAL(4,1)", "(-999)", "-1000"),
		Entry(nil, "BIT(8)", "BIT(3)", "(7)", "8"),
		Entry(nil, "INT", "INT NOT NULL", "(0)", "NULL"),
		Entry(nil, "VARCHAR(9)", "VARCHAR(2)", "('éé')", "'abc'"),
		Entry(nil, "VARCHAR(9)", "CHAR(9)", "('a b')", "'a '"),
		Entry(nil, "VARCHAR(9)", "VARCHAR(9) CHARSET utf8", "('中?')", "'😀'"),
		Entry(nil, "VARCHAR(9)", "VARCHAR(9) CHARSET latin1", "('é')", "'中'"),
		Entry(nil, "TINYTEXT CHARSET latin1", "TINYTEXT", "(REPEAT('a',255))", "REPEAT('é',128)"),
		Entry(nil, "BLOB", "VARBINARY(2)", "(X'FFFF')", "X'000000'"),
		Entry(nil, "ENUM('a','it''s')", "ENUM('a','c')", "('a')", "'it''s'"),
		Entry(nil, "SET('a','b','c')", "SET('c','a')", "('a,c'),('')", "'a,b'"),
		Entry(nil, "VARCHAR(5)", "ENUM('a','b')", "('b')", "'B'"),
		Entry(nil, "DATETIME(6)", "DATETIME(3)", "('2020-01-01 00:00:00.123')", "'2020-01-01 00:00:00.1234'"),
		Entry(nil, "DATETIME", "DATE", "('2020-01-01')", "'2020-01-01 00:00:01'"),
		Entry(nil, "DATETIME", "TIMESTAMP NULL", "('2020-01-01'),(0)", "'2040-01-01'"),
		Entry(nil, "TIME(2)", "TIME", "('-10:00:00')", "'-10:00:00.5'"),
	)

	It("has nothing to say of wider columns, and warns of another kind", func() {
		s.src.Exec("CREATE TABLE t (a INT UNSIGNED NOT NULL, b VARCHAR(5) CHARSET latin1, c FLOAT, d DATE, e ENUM('x'), f TEXT CHARSET utf8, g DOUBLE)")
		s.dst.Exec("CREATE TABLE t (a BIGINT, b TEXT, c DOUBLE, d DATETIME(3), e ENUM('y','x'), f TEXT, g FLOAT)")
		Expect(s.found("narrow-columns")).To(one("warning", `"g" is float`, "does not convert exactly"))
	})
})

var _ = Describe("Preflight of generated columns", func() {
	It("warns of one that depends on the writer's zone, until the target has a plain one", func() {
		s := fresh()
		s.src.Exec(`CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE AS (DATE(at)) STORED, twice INT AS (id*2) STORED);
			SET time_zone='+08:00'; INSERT INTO t (id, at) VALUES (1,'2020-01-02 03:00:00')`)
		Expect(s.found("generated-columns")).To(one("warning t", `"day"`))
		s.dst.Exec("CREATE TABLE t (id INT PRIMARY KEY, at TIMESTAMP NULL, day DATE, twice INT AS (id*2) STORED)")
		Expect(s.found("generated-columns")).To(BeEmpty())
		s.sync()
		Expect(s.dst.Rows("SELECT day FROM t")).To(ConsistOf("2020-01-02"))
	})
})
