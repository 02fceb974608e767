about: Of the live rows with one key, the newest shows.
source: CREATE TABLE t (k INT, v VARCHAR(5));
job: --upsert-key t=k
also-stopped: true
steps:
  - start
  - source: INSERT INTO t VALUES (1, 'A')
  - expect: {t: [[1, A]]}
  - source: INSERT INTO t VALUES (1, 'B')
  - expect: {t: [[1, B]]}
  - verify: {hidden: 1}
  # Deleting the newest row brings back the one that it hid.
  - source: DELETE FROM t WHERE v = 'B'
  - expect: {t: [[1, A]]}
  # Deleting a hidden row changes nothing that shows.
  - source: INSERT INTO t VALUES (1, 'B')
  - source: DELETE FROM t WHERE v = 'A'
  - expect: {t: [[1, B]]}
  - source: DELETE FROM t
  - expect: {t: []}
