about: A column that becomes JSON, or stops being it, has the source's values.
source: |
  CREATE TABLE t (a INT, j JSON, s TEXT, f FLOAT, d DOUBLE);
  INSERT INTO t VALUES (1,JSON_OBJECT('a',1.0e0,'b',1.50,'c',1e15),'[0.1234567890123456789, 1.0, {"a":1,"a":2}]',1.2345678,1e15);
steps:
  - start
  - stop
  - source: "ALTER TABLE t MODIFY j TEXT, MODIFY s JSON, MODIFY f VARCHAR(30), MODIFY d VARCHAR(30)"
  - start
  - expect-synced
