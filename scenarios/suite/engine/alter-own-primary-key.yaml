about: A target with a primary key of its own keeps it.
source: |
  CREATE TABLE t (a INT, b INT);
  INSERT INTO t VALUES (1,1);
target: "CREATE TABLE t (own INT AUTO_INCREMENT PRIMARY KEY, a INT, b INT)"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t ADD PRIMARY KEY (a);
      INSERT INTO t VALUES (2,2);
  - start
  - expect-synced
