about: The checker catches one letter in another case, and a trailing space.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(10));
  INSERT INTO t VALUES (1, 'ann'), (2, 'bob');
steps:
  - once
  - verify: equal
  - target: UPDATE t SET name = IF(id = 1, 'Ann', 'bob ')
  - verify: {changed: 2}
