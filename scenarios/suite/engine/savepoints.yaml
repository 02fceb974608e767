about: Rows that were rolled back stay away, even when the binlog holds them.
also-stopped: true
needs:
  gtid: off
source: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT);
  INSERT INTO t VALUES (1, 1);
steps:
  - start
  - expect-synced
  - source: |
      CREATE TEMPORARY TABLE a (n INT);
      CREATE TEMPORARY TABLE b (n INT);
      BEGIN;
      INSERT INTO t VALUES (2, 2);
      SAVEPOINT first;
      DELETE FROM t WHERE id = 1;
      SAVEPOINT second;
      INSERT INTO t VALUES (3, 3);
      DROP TEMPORARY TABLE a;
      ROLLBACK TO FIRST;
      INSERT INTO t VALUES (4, 4);
      COMMIT;
      BEGIN;
      INSERT INTO t VALUES (5, 5);
      DROP TEMPORARY TABLE b;
      ROLLBACK;
  - expect-synced
