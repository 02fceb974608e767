package preflight_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Preflight of keys", func() {
	var s *setup
	BeforeEach(func() { s = fresh() })

	It("measures what a declared key hides, and finds a key that hides none", func() {
		s.src.Exec(`CREATE TABLE user (id INT, kind INT, username VARCHAR(20), bio TEXT);
			INSERT INTO user VALUES (1,0,'ann','a'),(1,0,'bob','b'),(1,1,'cy','c'),(2,0,'ann','d'),(NULL,0,'x','e'),(NULL,0,'y','f')`)
		s.key("user", "id")
		Expect(s.found("key-advice")).To(one("warning user", "(id) would hide 3 of 6 rows; (id, username) hides none", "3 rows have id=1; 2 rows have id=NULL"))
		Expect(s.report().Tables[0].Hidden).To(BeEquivalentTo(3))
		s.key("user", "id", "username")
		Expect(s.found("key-advice")).To(one("hides none of 6 rows now"))
	})

	It("says so when no key can keep every row", func() {
		s.src.Exec("CREATE TABLE t (id INT, n INT); INSERT INTO t VALUES (1,1),(1,1)")
		s.key("t", "id")
		Expect(s.found("key-advice")).To(one("would hide 1 of 2 rows", "declare no key"))
		s.src.Exec("INSERT INTO t VALUES (1,2)")
		Expect(s.found("key-advice")).To(one("(id, n) still hides 1"))
	})

	It("counts across batches as the target's own GROUP BY does", func() {
		s.src.Exec(`CREATE TABLE d (n INT); INSERT INTO d VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
			CREATE TABLE t (k VARCHAR(20) COLLATE utf8mb4_bin, f FLOAT);
			INSERT INTO t SELECT CONCAT(ELT(1+a.n%5,'e','E','é','ß','ss'), b.n, REPEAT(' ',c.n%3)), 1+e.n%2/4e6 FROM d a, d b, d c, d e WHERE e.n<3;
			DROP TABLE d`)
		s.dst.Exec("CREATE TABLE t (k VARCHAR(20) COLLATE utf8mb4_unicode_ci, f FLOAT)")
		s.key("t", "k", "f")
		Expect(s.src.Rows("SELECT COUNT(*) - COUNT(DISTINCT k COLLATE utf8mb4_unicode_ci, f) FROM t")).To(ConsistOf("2960"))
		Expect(s.found("key-advice")).To(one("would hide 2,960 of 3,000 rows"))
	})

	It("tells an ENUM's member 0 from an empty label", func() {
		s.src.Exec("SET sql_mode=''; CREATE TABLE t (k ENUM('','a')); INSERT INTO t VALUES (''),('none'),('a'),('a')")
		s.key("t", "k")
		Expect(s.found("key-advice")).To(one("would hide 1 of 4 rows"))
	})

	It("does not measure a key that the source guarantees", func() {
		s.src.Exec("CREATE TABLE t (id INT PRIMARY KEY, n INT)")
		s.dst.Exec("CREATE TABLE t (id BIGINT PRIMARY KEY, n INT, UNIQUE (id, n))")
		s.key("t", "id")
		Expect(s.found("key-advice")).To(BeEmpty())
		Expect(s.found("declared-key")).To(BeEmpty())
		Expect(s.found("key-collisions")).To(BeEmpty())
	})

	It("sets a declared key beside the target's unique indexes", func() {
		s.src.Exec("CREATE TABLE t (id INT PRIMARY KEY, mail VARCHAR(9)); INSERT INTO t VALUES (1,'a'),(2,'a')")
		s.dst.Exec("CREATE TABLE t (id INT, mail VARCHAR(9), UNIQUE by_mail (mail))")
		s.key("t", "id")
		Expect(s.found("declared-key")).To(ConsistOf(saying("also has the unique index by_mail"), saying("no unique index on the upsert key (id)", "ADD UNIQUE (`id`)")))
		Expect(s.found("key-collisions")).To(one("blocker", "by_mail", "would reject 1 of 2 rows"))
	})

	It("blocks keys that collide under the target's collation", func() {
		s.src.Exec("CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_bin UNIQUE); INSERT INTO t VALUES ('a'),('b'),(NULL),(NULL)")
		s.dst.Exec("CREATE TABLE t (k VARCHAR(9) COLLATE utf8mb4_general_ci UNIQUE)")
		Expect(s.found("key-collisions")).To(one("warning", "no rows collide now"))
		s.src.Exec("INSERT INTO t VALUES ('A')")
		Expect(s.found("key-collisions")).To(one("blocker", "under utf8mb4_general_ci", "would reject 1 of 5 rows", `k="a"`, `k="A"`))
	})

	It("blocks keys that collide in a prefix", func() {
		s.src.Exec("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY); INSERT INTO t VALUES ('abc1'),('abc2'),('abd')")
		s.dst.Exec("CREATE TABLE t (k VARCHAR(9), UNIQUE (k(3)))")
		Expect(s.found("key-collisions")).To(one("blocker", "would reject 1 of 3 rows"))
	})

	It("blocks keys that collide between merged shards", func() {
		s.src.Exec("CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b LIKE a; INSERT INTO a VALUES (1),(2); INSERT INTO b VALUES (2),(3)")
		s.job.Flows[0].Rename = map[string]string{"a": "both", "b": "both"}
		Expect(s.found("key-collisions")).To(one("blocker both", "would reject 1 of 4 rows", "2 rows have id=2"))
	})
})
