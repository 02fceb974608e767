package checker_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rowtally/rowtally/checker"
	"github.com/rowtally/rowtally/checker/result"
)

func findings(v result.Verification) (messages []string) {
	all := slices.Clone(v.Schema)
	for _, table := range v.Tables {
		all = append(all, table.Schema...)
	}
	for _, finding := range all {
		messages = append(messages, finding.Message)
	}
	return messages
}

var _ = Describe("the schema diff", func() {
	var s *sides
	BeforeEach(func() {
		s = newSides()
		s.both("ALTER DATABASE COLLATE utf8mb4_general_ci")
	})

	It("finds nothing in the same definitions, whichever release holds them", func() {
		s.both(`CREATE TABLE parent (id INT(7) UNSIGNED AUTO_INCREMENT PRIMARY KEY, flag BOOL DEFAULT TRUE, y YEAR DEFAULT 2020, z INT(4) ZEROFILL DEFAULT 3,
				old VARCHAR(5) CHARSET utf8 DEFAULT 'é', b BINARY(4) DEFAULT 'ab', vb VARBINARY(4) DEFAULT '', hb VARBINARY(4) DEFAULT X'FF01', bits BIT(3) DEFAULT b'101',
				f FLOAT DEFAULT 1.5, big DOUBLE DEFAULT 1e20, d DECIMAL(5,2) DEFAULT 1, e ENUM('it''s','b') DEFAULT 'b', shapes GEOMETRYCOLLECTION, at POINT NOT NULL,
				made TIMESTAMP(3) NOT NULL DEFAULT NOW(3) ON UPDATE NOW(3), day DATETIME DEFAULT NOW(), never TIMESTAMP NULL, body TEXT, doc JSON,
				g VARCHAR(30) AS (CONCAT(old, ' it''s ', doc->>'$.a')) STORED, h INT AS (IF(f IS NULL OR NOT flag, d % 2, CAST(old AS SIGNED))),
				KEY (old(2), y), FULLTEXT (body), SPATIAL (at))`,
			"CREATE TABLE child (id INT UNSIGNED, FOREIGN KEY (id) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE NO ACTION) CHARSET utf8",
			"CREATE TABLE parts (day DATE) PARTITION BY RANGE (YEAR(day)) (PARTITION p VALUES LESS THAN MAXVALUE)",
			"CREATE TABLE hashed (id INT) PARTITION BY KEY (id) PARTITIONS 2",
			"CREATE VIEW v AS SELECT id FROM parent", "CREATE TRIGGER tr BEFORE INSERT ON child FOR EACH ROW SET NEW.id=1",
			"CREATE PROCEDURE p() SELECT 'it''s'", "CREATE EVENT ev ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1")
		v := s.verify(checker.Options{StrictSchema: true})
		Expect(findings(v)).To(BeEmpty())
		Expect(v.Verdict).To(Equal(result.Equal))
	})

	It("lists what differs, which counts only under a strict schema", func() {
		s.both("CREATE TABLE parent (id INT PRIMARY KEY)")
		s.source.Exec(`CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a VARCHAR(9) NOT NULL DEFAULT 'x', p INT, q INT,
				UNIQUE KEY ka (a), KEY kq (q), KEY named (p), CONSTRAINT fk FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE) AUTO_INCREMENT=50`,
			"CREATE VIEW v AS SELECT 1", "CREATE TRIGGER tr BEFORE INSERT ON t FOR EACH ROW SET NEW.q=1", "CREATE PROCEDURE p() DO 1",
			"CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN 1", "CREATE EVENT ev ON SCHEDULE EVERY 1 DAY DISABLE DO DO 1")
		s.target.Exec(`CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a VARCHAR(5) COLLATE utf8mb4_bin DEFAULT 'X', p INT, q INT, more INT,
				KEY ka (a), KEY renamed (p), CONSTRAINT fk FOREIGN KEY (p) REFERENCES parent (id))`, "CREATE PROCEDURE p() DO 2")
		v := s.verify(checker.Options{})
		Expect(v.Verdict).To(Equal(result.Equal))
		Expect(findings(v)).To(ConsistOf(
			"column a is varchar(9) on the source and varchar(5) on the target",
			"column a is NOT NULL on the source and NULL on the target",
			`column a has the default "x" on the source and the default "X" on the target`,
			"column a has collation utf8mb4_general_ci on the source and utf8mb4_bin on the target",
			"column more is only on the target",
			"index ka is UNIQUE KEY (a) on the source and KEY (a) on the target",
			"index kq is missing on the target: KEY (q)",
			MatchRegexp("foreign key fk is .* ON DELETE CASCADE .* on the source and .* ON DELETE RESTRICT"),
			MatchRegexp("auto_increment .* is at 1 on the target, behind the source's 50"),
			"view v is missing on the target", "trigger tr is missing on the target", "function f is missing on the target",
			"event ev is missing on the target", "procedure p has another definition on the target",
		))
		Expect(s.verify(checker.Options{StrictSchema: true}).Verdict).To(Equal(result.Different))
	})

	It("passes over the comments and the last semicolon of stored code, which clients keep or drop", func() {
		s.both("CREATE TABLE t (s TEXT)")
		s.source.Exec("CREATE TRIGGER tr BEFORE INSERT ON t FOR EACH ROW SET NEW.s='x'; DO 0",
			"CREATE PROCEDURE p() BEGIN /* it's\nlong */ DO 1; -- more\n END", "CREATE PROCEDURE q() DO '# one'")
		s.target.Exec("CREATE TRIGGER tr BEFORE INSERT ON t FOR EACH ROW SET NEW.s='x'", "CREATE PROCEDURE p() BEGIN DO 1; END", "CREATE PROCEDURE q() DO '# two'")
		Expect(findings(s.verify(checker.Options{}))).To(ConsistOf("procedure q has another definition on the target"))
	})

	It("tells a view that was changed from one that a release only prints otherwise", func() {
		s.both("CREATE TABLE t (id INT PRIMARY KEY, s VARCHAR(9))",
			`CREATE VIEW tests AS SELECT NOT id, NOT NOT id, id IS NULL, id IS TRUE, TRUE, s REGEXP 'a', s LIKE 'a' ESCAPE '|', CAST(id AS CHAR), CONVERT(s USING utf8), N'it''s'
				FROM t WHERE id AND NOT EXISTS (SELECT 1 FROM t u) AND id NOT IN (SELECT 1)`,
			"CREATE VIEW totals AS SELECT id, COUNT(*) FROM t GROUP BY id WITH ROLLUP")
		s.source.Exec("CREATE VIEW bound AS SELECT id FROM t WHERE id>1; CREATE VIEW text AS SELECT 'a' c; CREATE VIEW joined AS SELECT t.id FROM t JOIN t u USING (s)")
		s.target.Exec("CREATE VIEW bound AS SELECT id FROM t WHERE id>=1; CREATE VIEW text AS SELECT 'A' c; CREATE VIEW joined AS SELECT t.id FROM t LEFT JOIN t u USING (s)")
		Expect(findings(s.verify(checker.Options{}))).To(ConsistOf("view bound has another definition on the target",
			"view text has another definition on the target", "view joined has another definition on the target"))
	})

	It("always counts a missing table or column, even with no rows", func() {
		s.source.Exec("CREATE TABLE t (id INT PRIMARY KEY, lost INT)")
		Expect(s.expect("different", checker.Options{}).Schema).To(ConsistOf(HaveField("Kind", "table")))
		s.target.Exec("CREATE TABLE t (id INT PRIMARY KEY)")
		Expect(s.expect("different", checker.Options{}).Schema).To(ConsistOf(HaveField("Name", "lost")))
		s.expect("equal", checker.Options{IgnoreColumns: []string{"lost"}})
	})
})
