about: An ALTER gives the rows on the target the values that it gave on the source, under any clock, zone and SQL mode.
also-stopped: true
source: |
  CREATE TABLE t (id INT PRIMARY KEY, body VARCHAR(20), a INT, b INT);
  INSERT INTO t VALUES (1, 'too long to stay', 1, 2), (2, NULL, 3, 4);
steps:
  - start
  - expect-synced
  - source: |
      SET time_zone = '-03:30', timestamp = 1600000000.25;
      ALTER TABLE t ADD at DATETIME(2) NOT NULL DEFAULT CURRENT_TIMESTAMP(2) FIRST, ADD (due TIMESTAMP NULL DEFAULT '2031-05-05 05:05:05', tag CHAR(2) CHARACTER SET utf8mb4);
      INSERT INTO t (id) VALUES (3);
      SET sql_mode = 'ANSI_QUOTES';
      ALTER TABLE "t" MODIFY "body" VARCHAR(3) NOT NULL, CHANGE a b INT, CHANGE b a INT, ALGORITHM = COPY;
      CREATE UNIQUE INDEX by_a ON t (a) LOCK = NONE;
      UPDATE t SET a = 50 WHERE id = 1;
      DROP INDEX by_a ON t;
      ALTER TABLE t DROP PRIMARY KEY, DROP due;
      INSERT INTO t (id, body) VALUES (1, 'dup');
      ALTER TABLE t ADD serial INT AUTO_INCREMENT PRIMARY KEY;
      DELETE FROM t WHERE serial = 2;
  - expect-synced
