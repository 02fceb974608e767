about: Without a key, a row is found again by bytes that are no text.
source: |
  CREATE TABLE t (b BINARY(4), v VARBINARY(8), note TEXT, e ENUM('a','b'));
  INSERT INTO t VALUES (X'16DA3EE0', X'FF', 'x', 'b'), (X'16DA3EE1', X'FF', 'x', 'b');
steps:
  - start
  - source: DELETE FROM t WHERE b = X'16DA3EE0'
  - expect-synced
