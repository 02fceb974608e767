about: A child gets the cascades of a parent that came back while the sync was stopped.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
steps:
  - start
  - stop
  - source: |
      SET foreign_key_checks=0;
      DROP TABLE p;
  - start
  - expect-synced
  - stop
  - source: |
      CREATE TABLE p (id INT PRIMARY KEY);
      INSERT INTO p VALUES (1),(2),(3);
      SET foreign_key_checks=1;
      DELETE FROM p WHERE id=1;
  - start
  - expect-synced
