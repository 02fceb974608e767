about: never copies nothing, and follows from the oldest binlog.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
job: --snapshot-mode never
steps:
  - purge
  - source: INSERT INTO t VALUES (2, 'new')
  - start
  - source: INSERT INTO t VALUES (3, 'newer')
  - expect: {t: [[2, new], [3, newer]]}
