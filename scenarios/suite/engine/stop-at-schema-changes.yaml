about: With --schema-changes stop, the run ends just before the change, and a later one can follow it.
source: |
  CREATE TABLE t (id INT PRIMARY KEY);
steps:
  - start: --schema-changes stop
  - source: |
      INSERT INTO t VALUES (1);
      ALTER TABLE t ADD n INT;
      INSERT INTO t VALUES (2, 2);
  - expect-error: [binlog position, --schema-changes follow]
  - expect:
      t: [[1]]
  - start
  - expect-synced
