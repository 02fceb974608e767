about: schema_only copies nothing, and follows from now.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
job: --snapshot-mode schema_only
steps:
  - start
  - source: INSERT INTO t VALUES (2, 'new')
  - expect: {t: [[2, new]]}
  - verify: {missing: 1}
