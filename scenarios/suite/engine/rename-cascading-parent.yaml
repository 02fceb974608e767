about: A cascading parent is swapped, and its child tied to it again, as pt-online-schema-change does.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
job: "--tables p,c"
steps:
  - start
  - source: |
      CREATE TABLE _p_new (id INT PRIMARY KEY, x INT);
      INSERT INTO _p_new SELECT id,0 FROM p;
      RENAME TABLE p TO _p_old, _p_new TO p;
      DO SLEEP(1.5);
      ALTER TABLE c DROP FOREIGN KEY fk, ADD CONSTRAINT _fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE;
      DROP TABLE _p_old;
      DELETE FROM p WHERE id=1;
  - expect-synced
