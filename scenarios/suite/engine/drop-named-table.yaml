about: A sync starts again after a table that --tables names was dropped.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
  CREATE TABLE u (a INT);
job: --tables t,u
steps:
  - once
  - source: DROP TABLE t
  - once
  - source: INSERT INTO u VALUES (1)
  - once
  - expect: {u: [[1]]}
