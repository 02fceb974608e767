about: A compressed transaction of several packets is applied once, with and without checksums, though its connection is cut.
needs:
  source: ">= 8.0.20"
source: |
  CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, noise BLOB);
  CREATE TABLE counts (n INT);
steps:
  - start
  - stall: source
  - source: |
      SET binlog_transaction_compression = ON, cte_max_recursion_depth = 20000;
      BEGIN;
      INSERT INTO counts VALUES (1);
      INSERT INTO t (noise) WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20000) SELECT RANDOM_BYTES(1024) FROM numbers;
      COMMIT;
  - resume
  - cut: source
  - expect-synced
  - source: |
      SET GLOBAL binlog_checksum = NONE;
      INSERT INTO counts SELECT id FROM t LIMIT 100;
      XA START 'packed'; DELETE FROM counts WHERE n = 1; XA END 'packed'; XA PREPARE 'packed'; XA COMMIT 'packed';
  - expect-synced
