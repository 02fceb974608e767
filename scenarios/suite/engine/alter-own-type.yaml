about: A change of type gives the source's values where the target's column had another type.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, e ENUM('10','20'), d DECIMAL(5,1));
  INSERT INTO t VALUES (1,'20',1.5);
target: "CREATE TABLE t (id INT PRIMARY KEY, e VARCHAR(5), d DECIMAL(9,3))"
steps:
  - start
  - stop
  - source: "ALTER TABLE t MODIFY e INT, MODIFY d VARCHAR(10)"
  - start
  - expect-synced
