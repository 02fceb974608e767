about: A target with wider types, other labels and another character set gets the same values.
also-stopped: true
source: |
  CREATE TABLE t (i INT, d DECIMAL(5,2), f FLOAT, e ENUM('a','b'), s VARCHAR(4) CHARACTER SET latin1, at DATETIME, day DATE);
  INSERT INTO t VALUES (1, 1.5, 0.1, 'a', 'é', '2020-01-02 03:04:05', '2020-01-02'), (2, 0, 0, 'b', '', NULL, NULL);
target: |
  CREATE TABLE t (i BIGINT, d DECIMAL(9,4), f DOUBLE, e ENUM('c','b','a'), s TEXT CHARACTER SET utf8mb4, at DATETIME(3), day DATE);
steps:
  - start
  - verify: equal
  - source: |
      INSERT INTO t SELECT i + 2, d, f, e, s, at, day FROM t;
      UPDATE t SET i = 9 WHERE i = 1;
  - verify: equal
  - source: DELETE FROM t WHERE i = 2
  - verify: equal
