about: A sync starts again after its only table was dropped.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - start
  - source: DROP TABLE t
  - sleep: 1s
  - cut: source
  - sleep: 1s
  - source: |
      CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
      INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
  - expect-synced
