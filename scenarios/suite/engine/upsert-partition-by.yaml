about: Under an upsert key, a column is added while the source is partitioned.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL);
  INSERT INTO t VALUES (1,1),(2,1);
job: "--upsert-key t=k"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t ADD x INT PARTITION BY HASH(id) PARTITIONS 2;
      DELETE FROM t WHERE id=2;
  - start
  - verify: equal
