about: Hidden rows keep labels that the server hides, through a schema change.
source: |
  CREATE TABLE t (id INT, e ENUM('a😀','b😁'));
  INSERT INTO t VALUES (1,2),(1,1);
job: "--upsert-key t=id"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE t MODIFY e ENUM('z','a😀','b😁');
      DELETE FROM t WHERE e=2;
  - start
  - verify: equal
