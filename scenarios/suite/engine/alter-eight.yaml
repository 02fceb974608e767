about: An ALTER that only 8.x can read reaches an older target.
needs:
  source: ">= 8.0"
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t RENAME COLUMN v TO w;
      INSERT INTO t VALUES (3,3,'c');
  - start
  - expect-synced
