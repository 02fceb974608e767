about: A column may be named like a word of ALTER TABLE.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, partitioning DECIMAL(3,1));
  INSERT INTO t VALUES (1,1.5);
steps:
  - start
  - stop
  - source: "ALTER TABLE t MODIFY partitioning INT"
  - start
  - expect-synced
