about: Under an upsert key, rows arrive in a new partition.
source: |
  CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY RANGE(id) (PARTITION p0 VALUES LESS THAN (10));
  INSERT INTO t VALUES (1);
job: "--upsert-key t=id"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t ADD PARTITION (PARTITION p1 VALUES LESS THAN (20));
      INSERT INTO t VALUES (15);
  - start
  - verify: equal
