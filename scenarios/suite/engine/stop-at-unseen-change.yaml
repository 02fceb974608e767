about: Rows that do not fit the known definition stop the run.
source: |
  CREATE TABLE t (id INT PRIMARY KEY);
steps:
  - start
  - source: |
      INSERT INTO t VALUES (1);
      SET sql_log_bin = 0;
      ALTER TABLE t ADD n INT;
      SET sql_log_bin = 1;
      INSERT INTO t VALUES (2, 2);
  - expect-error: [binlog position, do not fit, --recopy t]
  - expect:
      t: [[1]]
  - start: --recopy t
  - expect-synced
