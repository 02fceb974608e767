about: Once the stored position is purged, initial stops and when_needed copies again.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
steps:
  - once
  - source: DELETE FROM t
  - source: INSERT INTO t VALUES (2, 'new')
  - purge
  - expect-error: purged
  - start: --snapshot-mode when_needed
  - expect: {t: [[2, new]]}
