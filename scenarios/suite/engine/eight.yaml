about: Invisible columns, functional indexes, checks and CREATE TABLE ... SELECT of 8.x are followed.
also-stopped: true
needs:
  source: ">= 8.0.23"
  target: ">= 8.0.23"
source: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT, secret INT INVISIBLE DEFAULT 5, KEY ((n + 1)), CONSTRAINT positive CHECK (n > 0));
  INSERT INTO t VALUES (1, 1);
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO t (id, n, secret) VALUES (2, 2, 6);
      ALTER TABLE t RENAME COLUMN secret TO hidden, ADD m INT DEFAULT (n * 2), DROP CHECK positive;
      UPDATE t SET n = 9;
      CREATE TABLE u AS SELECT * FROM t;
  - expect-synced
