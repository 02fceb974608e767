about: A value that the target would cut, round or replace stops the run with its table, column and row, and arrives once the column is wider.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20), at DATETIME(3), n INT);
  INSERT INTO t VALUES (1, 'ok', NULL, 0), (2, 'much too long', NULL, 0);
target: |
  CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(4), at DATETIME, n INT NOT NULL);
steps:
  - expect-error: [.t, column name, id=2]
  - target: |
      ALTER TABLE t MODIFY name VARCHAR(20);
  - start
  - source: |
      INSERT INTO t VALUES (3, 'ok', '2020-01-01 00:00:00.5', 0);
  - expect-error: [column at, id=3, round]
  - target: |
      ALTER TABLE t MODIFY at DATETIME(3);
  - start
  - source: |
      UPDATE t SET n = NULL WHERE id = 1;
  - expect-error: [column n, id=1, NOT NULL]
  - target: |
      ALTER TABLE t MODIFY n INT;
  - start
  - expect-synced
