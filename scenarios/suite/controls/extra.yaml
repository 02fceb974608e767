about: The checker catches a row added to the target.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(10));
  INSERT INTO t VALUES (1, 'ann'), (2, 'bob');
steps:
  - once
  - verify: equal
  - target: INSERT INTO t VALUES (3, 'cy')
  - verify: {extra: 1}
