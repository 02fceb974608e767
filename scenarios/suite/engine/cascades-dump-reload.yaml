about: A dump that is loaded under a running sync, child before parent, arrives.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
steps:
  - start
  - source: |
      SET foreign_key_checks=0;
      DROP TABLE c;
      CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE);
      INSERT INTO c VALUES (1,1),(2,2);
      DROP TABLE p;
  - expect-synced
  - source: |
      CREATE TABLE p (id INT PRIMARY KEY);
      INSERT INTO p VALUES (1),(2);
      SET foreign_key_checks=1;
  - expect-synced
  - source: "DELETE FROM p WHERE id=1"
  - expect-synced
