about: Columns that only the target has keep their values through updates, of the key too.
also-stopped: true
source: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT);
  INSERT INTO t VALUES (1, 1), (2, 2);
target: |
  CREATE TABLE t (id INT PRIMARY KEY, n INT, note VARCHAR(8) DEFAULT 'new');
steps:
  - start
  - target: |
      UPDATE t SET note = 'mine';
  - source: |
      UPDATE t SET n = 5 WHERE id = 1;
      UPDATE t SET id = 3 WHERE id = 2;
      INSERT INTO t VALUES (2, 0);
  - expect:
      t: [[1, 5, mine], [2, 0, new], [3, 2, mine]]
