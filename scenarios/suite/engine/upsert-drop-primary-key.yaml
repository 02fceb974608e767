about: Under an upsert key, the primary key can change.
source: |
  CREATE TABLE t (a INT, b INT, k INT NOT NULL, PRIMARY KEY(a));
  INSERT INTO t VALUES (1,1,1);
job: "--upsert-key t=k"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t DROP PRIMARY KEY, MODIFY a INT NULL;
      INSERT INTO t VALUES (1,2,2),(NULL,3,3);
  - start
  - verify: equal
