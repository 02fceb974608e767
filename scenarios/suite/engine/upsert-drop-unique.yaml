about: Under an upsert key, a unique index that is dropped goes on the target too.
source: |
  CREATE TABLE t (id INT PRIMARY KEY, u INT, UNIQUE KEY u(u));
  INSERT INTO t VALUES (1,1);
job: "--upsert-key t=id"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t DROP INDEX u;
      INSERT INTO t VALUES (2,1);
  - start
  - verify: equal
