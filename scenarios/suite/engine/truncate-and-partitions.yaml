about: Rows that go or move without a row event follow on the target.
also-stopped: true
source: |
  CREATE TABLE jot (n INT);
  CREATE TABLE log (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20), PARTITION c VALUES LESS THAN (30), PARTITION d VALUES LESS THAN (40));
  CREATE TABLE spare (id INT PRIMARY KEY);
  INSERT INTO jot VALUES (1), (1);
  INSERT INTO log VALUES (1), (11), (21), (31);
  INSERT INTO spare VALUES (33);
steps:
  - start
  - expect-synced
  - source: |
      # emptied each night
      TRUNCATE jot;
      INSERT INTO jot VALUES (2);
      ALTER TABLE log DROP PARTITION a, b;
      ALTER TABLE log TRUNCATE PARTITION c;
      INSERT INTO log VALUES (22);
  - expect-synced
  - source: |
      ALTER TABLE log EXCHANGE PARTITION d WITH TABLE spare;
      INSERT INTO spare VALUES (34);
  - expect-synced
