about: A snapshot refuses a target that holds rows, unless it is told what to do with them.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (1, 'old');
target: |
  CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(10));
  INSERT INTO t VALUES (9, 'stray');
steps:
  - expect-error: --existing
  - expect: {t: [[9, stray]]}
  - once: --existing truncate
  - expect: {t: [[1, old]]}
