about: Compressed transactions are unwrapped.
also-stopped: true
needs:
  source: ">= 8.0.20"
source: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT);
  INSERT INTO t VALUES (1, 1);
steps:
  - start
  - expect-synced
  - source: |
      SET binlog_transaction_compression = ON;
      BEGIN; INSERT INTO t VALUES (2, 2), (3, 3); UPDATE t SET n = 0 WHERE id < 3; COMMIT;
      DELETE FROM t WHERE id = 1;
  - expect-synced
