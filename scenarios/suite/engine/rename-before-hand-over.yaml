about: A table that is renamed between a copy and a schema_only run keeps its rows.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - once
  - source: RENAME TABLE t TO u
  - start: --snapshot-mode schema_only
  - expect-synced
