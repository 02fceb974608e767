about: A table joins the job at a restart without disturbing the others, and one can be copied again.
source: |
  CREATE TABLE a (n INT);
  CREATE TABLE b (n INT);
  INSERT INTO a VALUES (1);
  INSERT INTO b VALUES (1);
steps:
  - start: --tables a
  - stop
  - source: |
      INSERT INTO a VALUES (2);
      INSERT INTO b VALUES (2);
  - start
  - expect-synced
  - target: |
      INSERT INTO b VALUES (9);
  - restart: --recopy b
  - expect-synced
