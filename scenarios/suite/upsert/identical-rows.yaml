about: Of identical rows the oldest goes first, so A B A less one A still shows A.
source: CREATE TABLE t (k INT, v VARCHAR(5));
job: --upsert-key t=k
also-stopped: true
steps:
  - start
  - source: INSERT INTO t VALUES (1, 'A'), (1, 'A')
  - source: DELETE FROM t LIMIT 1
  - expect: {t: [[1, A]]}
  - source: INSERT INTO t VALUES (1, 'B')
  - expect: {t: [[1, B]]}
  - source: INSERT INTO t VALUES (1, 'A')
  - expect: {t: [[1, A]]}
  - source: DELETE FROM t WHERE v = 'A' LIMIT 1
  - expect: {t: [[1, A]]}
  - expect-synced
  - source: DELETE FROM t WHERE v = 'A'
  - expect: {t: [[1, B]]}
