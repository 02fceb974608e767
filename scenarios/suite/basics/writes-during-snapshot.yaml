about: No write is lost or doubled between the snapshot and the binlog.
source: |
  CREATE TABLE item (id INT PRIMARY KEY, label VARCHAR(20), amount INT);
job: --chunk-size 50
steps:
  - workload: {seed: 1, rows: 1000, changes: 0}
  - workload: {seed: 2, changes: 100, writers: 2, background: true}
  - start
  - expect-synced
