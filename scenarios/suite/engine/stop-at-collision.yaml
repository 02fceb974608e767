about: A second unique index never lets one row overwrite another.
source: |
  CREATE TABLE t (id INT, mail VARCHAR(8));
  INSERT INTO t VALUES (1, 'a');
target: |
  CREATE TABLE t (id INT PRIMARY KEY, mail VARCHAR(8) UNIQUE);
job: --upsert-key t=id
steps:
  - start
  - source: |
      INSERT INTO t VALUES (2, 'a');
  - expect-error: [id=1, id=2, collides]
  - target: |
      ALTER TABLE t DROP KEY mail;
  - start
  - expect-synced
