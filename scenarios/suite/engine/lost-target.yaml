about: A target that is found empty or missing is copied again.
source: |
  CREATE TABLE a (n INT);
  CREATE TABLE b (n INT);
  INSERT INTO a VALUES (1);
  INSERT INTO b VALUES (1);
steps:
  - once
  - target: |
      DELETE FROM a;
      DROP TABLE b;
  - source: |
      INSERT INTO a VALUES (2);
  - once
  - expect-synced
