about: NULL in a key equals NULL.
source: |
  CREATE TABLE t (k INT, part INT, v VARCHAR(5));
  INSERT INTO t VALUES (NULL, 1, 'A'), (1, 1, 'X');
job: --upsert-key t=k,part
steps:
  - start
  - source: INSERT INTO t VALUES (NULL, 1, 'B'), (NULL, 2, 'C')
  - expect: {t: [[null, 1, B], [null, 2, C], [1, 1, X]]}
  - source: DELETE FROM t WHERE v = 'B'
  - expect: {t: [[null, 1, A], [null, 2, C], [1, 1, X]]}
  - verify: equal
