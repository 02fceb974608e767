about: Text keeps the bytes of its own character set, and BINARY its padding.
also-stopped: true
source: |
  CREATE TABLE t (k VARCHAR(8) CHARACTER SET latin1 COLLATE latin1_bin, id INT, g TEXT CHARACTER SET gbk, j VARCHAR(8) CHARACTER SET sjis,
    u CHAR(4) CHARACTER SET utf32, c VARCHAR(4) CHARACTER SET cp1251, b BINARY(4), PRIMARY KEY (k, id));
  INSERT INTO t VALUES (X'E4', 1, X'B15C27', X'835C', X'0001F600', X'98', X'0100'), (X'C3A4', 1, X'0A095C4E', X'5C4E', X'00000041', '', '');
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO t VALUES (X'E4', 2, X'B15C27', X'835C', X'0001F600', X'98', X'0100'), (X'C3A4', 2, X'0A095C4E', X'5C4E', X'00000041', '', '');
      UPDATE t SET b = X'FF' WHERE k = _latin1 X'E4';
      DELETE FROM t WHERE k = _latin1 X'C3A4' AND id = 1;
  - expect-synced
