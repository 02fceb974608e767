about: The checker catches a second copy of a row.
source: |
  CREATE TABLE t (id INT, name VARCHAR(10));
  INSERT INTO t VALUES (1, 'ann'), (2, 'bob');
steps:
  - once
  - verify: equal
  - target: INSERT INTO t VALUES (1, 'ann')
  - verify: {duplicated: 1}
