about: In a snapshot the last row of a key wins, and those that it hides outlive a kill.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k VARCHAR(5));
  INSERT INTO t VALUES (1, 'x'), (2, 'y'), (3, 'X'), (4, 'x ');
job: --upsert-key t=k --chunk-size 1
steps:
  - start
  - expect: {t: [[2, y], [4, "x "]]}
  - kill
  - source: DELETE FROM t WHERE id = 4
  - start
  - expect: {t: [[2, y], [3, X]]}
  - verify: {hidden: 1}
