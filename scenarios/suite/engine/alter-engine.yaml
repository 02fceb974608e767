about: The target stays transactional when the source table changes its engine.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t ENGINE=MyISAM;
      INSERT INTO t VALUES (3,3,'c');
  - start
  - expect-synced
  - stop
  - source: "ALTER TABLE t ENGINE=InnoDB"
  - start
  - expect-synced
