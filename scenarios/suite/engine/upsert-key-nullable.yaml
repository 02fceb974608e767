about: A column of the upsert key can become nullable.
source: |
  CREATE TABLE t (k INT NOT NULL, v INT);
  INSERT INTO t VALUES (1,1);
job: "--upsert-key t=k"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t MODIFY k INT NULL;
      INSERT INTO t VALUES (NULL,2);
  - start
  - verify: equal
