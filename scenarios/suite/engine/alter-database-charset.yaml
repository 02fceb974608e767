about: A conversion to the database's character set gives the source's.
source: |
  ALTER DATABASE CHARACTER SET latin1;CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - start
  - stop
  - source: |
      ALTER DATABASE CHARACTER SET cp1251;
      ALTER TABLE t CONVERT TO CHARACTER SET DEFAULT;
      INSERT INTO t VALUES (3,3,'ж');
  - start
  - expect-synced
