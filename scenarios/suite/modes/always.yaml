about: always copies at every start, which mends a target that has drifted.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
job: --snapshot-mode always --existing truncate
steps:
  - start
  - stop
  - target: UPDATE t SET v = 'bent'
  - start
  - source: INSERT INTO t VALUES (2, 'new')
  - expect: {t: [[1, old], [2, new]]}
