about: Under a column list, a change to other columns passes, and dropping a listed one stops the run after the rows before it.
also-stopped: true
flink: |
  CREATE TABLE a (id INT, name STRING) WITH ('connector' = 'mysql-cdc', 'hostname' = 'source', 'username' = 'u', 'password' = '', 'database-name' = 'd', 'table-name' = 't');
  CREATE TABLE b (k INT, label STRING) WITH ('connector' = 'jdbc', 'url' = 'jdbc:mysql://target/d', 'username' = 'u', 'password' = '', 'table-name' = 't');
  INSERT INTO b SELECT id, name FROM a;
source: |
  CREATE TABLE t (id INT PRIMARY KEY, other INT, name VARCHAR(8));
  INSERT INTO t VALUES (1, 0, 'a');
steps:
  - start
  - source: |
      ALTER TABLE t DROP other, ADD first INT FIRST;
      INSERT INTO t VALUES (0, 2, 'b');
  - expect:
      t: [[1, a], [2, b]]
  - source: |
      INSERT INTO t VALUES (0, 3, 'c');
      ALTER TABLE t DROP name;
  - expect-error: [breaks the job, name]
  - expect:
      t: [[1, a], [2, b], [3, c]]
