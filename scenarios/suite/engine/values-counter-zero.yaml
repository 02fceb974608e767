about: An AUTO_INCREMENT zero is copied as zero.
source: |
  SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO';
  CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v ENUM('a'));
  INSERT INTO t VALUES (0, 1), (5, 1);
steps: [start, expect-synced]
