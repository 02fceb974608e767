about: An ALTER passes over the indexes and partitions that a table of the user lacks.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT, KEY i(k)) PARTITION BY RANGE(id) (PARTITION p0 VALUES LESS THAN (10));
  INSERT INTO t VALUES (1,1);
target: "CREATE TABLE t (id INT PRIMARY KEY, k INT)"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t ADD PARTITION (PARTITION p1 VALUES LESS THAN (20));
      ALTER TABLE t RENAME INDEX i TO j;
      INSERT INTO t VALUES (15,1);
  - start
  - expect-synced
