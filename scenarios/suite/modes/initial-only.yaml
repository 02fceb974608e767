about: initial_only copies and ends; a later initial run follows from where it ended.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
steps:
  - start: --snapshot-mode initial_only
  - source: INSERT INTO t VALUES (2, 'new')
  - expect: {t: [[1, old]]}
  - start
  - expect: {t: [[1, old], [2, new]]}
