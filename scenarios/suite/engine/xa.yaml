about: The rows of an XA transaction arrive when it commits, also after a restart while it was prepared, and never if it rolls back.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT);
  INSERT INTO t VALUES (1, 1);
steps:
  - start
  - source: |
      XA START 'lost'; DELETE FROM t; XA END 'lost'; XA PREPARE 'lost'; XA ROLLBACK 'lost';
      XA START 'one'; INSERT INTO t VALUES (2, 2); XA END 'one'; XA COMMIT 'one' ONE PHASE;
      XA START 'two', 'b', 3; UPDATE t SET n = 7; XA END 'two', 'b', 3; XA PREPARE 'two', 'b', 3;
  - expect:
      t: [[1, 1], [2, 2]]
  - kill
  - start
  - source: |
      XA COMMIT 'two', 'b', 3;
  - expect:
      t: [[1, 7], [2, 7]]
