about: A purged binlog stops the run; rotation alone loses nothing.
source: |
  CREATE TABLE t (n INT);
steps:
  - start
  - rotate
  - source: |
      INSERT INTO t VALUES (1);
  - rotate
  - rotate
  - expect-synced
  - stop
  - source: |
      INSERT INTO t VALUES (2);
  - purge
  - expect-error: [purged, --recopy]
  - expect:
      t: [[1]]
  - start: --recopy t
  - expect-synced
