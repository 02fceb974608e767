about: Under an upsert key, a foreign key that is dropped stops cascading on the target.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);CREATE TABLE d (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE);
job: "--upsert-key c=id"
steps:
  - start
  - stop
  - source: |
      ALTER TABLE c DROP FOREIGN KEY fk;
      DELETE FROM p WHERE id=1;
  - start
  - verify: equal
