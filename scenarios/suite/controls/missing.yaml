about: The checker catches a row deleted from the target.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(10));
  INSERT INTO t VALUES (1, 'ann'), (2, 'bob');
steps:
  - once
  - verify: equal
  - target: DELETE FROM t WHERE id = 1
  - verify: {missing: 1}
