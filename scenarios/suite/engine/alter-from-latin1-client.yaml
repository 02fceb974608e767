about: Strings in an ALTER keep their bytes when the client is not UTF-8.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, k INT NOT NULL, v VARCHAR(20));
  INSERT INTO t VALUES (1,1,'a'),(2,2,'b');
steps:
  - start
  - stop
  - source: |
      SET NAMES latin1;
      ALTER TABLE t ADD b VARBINARY(8) DEFAULT 'é', ADD w VARCHAR(8) DEFAULT _utf8mb4'é';
      SET NAMES utf8mb4;
  - start
  - expect-synced
