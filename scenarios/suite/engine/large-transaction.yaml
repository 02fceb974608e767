about: A transaction too large to hold is applied whole, less what it rolled back.
needs:
  gtid: off
source: |
  CREATE TABLE digits (d INT PRIMARY KEY);
  INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
  CREATE VIEW numbers AS SELECT a.d + 10*b.d + 100*c.d AS n FROM digits a, digits b, digits c;
  CREATE TABLE t (id INT PRIMARY KEY, pad MEDIUMTEXT);
steps:
  - start
  - expect-synced
  - source: |
      CREATE TEMPORARY TABLE a (n INT);
      BEGIN;
      INSERT INTO t SELECT n, REPEAT('k', 9000) FROM numbers;
      SAVEPOINT mark;
      UPDATE t SET pad = REPEAT('u', 9000);
      DROP TEMPORARY TABLE a;
      ROLLBACK TO mark;
      DELETE FROM t WHERE id % 10 > 0;
      COMMIT;
  - expect-synced
