about: An update makes a row the newest of its key, and may move it to another key.
source: CREATE TABLE t (k INT, v VARCHAR(5));
job: --upsert-key t=k
also-stopped: true
steps:
  - start
  - source: INSERT INTO t VALUES (1, 'A'); INSERT INTO t VALUES (1, 'B')
  - source: UPDATE t SET v = 'B2' WHERE v = 'B'
  - expect: {t: [[1, B2]]}
  - source: UPDATE t SET v = 'A2' WHERE v = 'A'
  - expect: {t: [[1, A2]]}
  - source: UPDATE t SET k = 2 WHERE v = 'A2'
  - expect: {t: [[1, B2], [2, A2]]}
  - expect-synced
