about: A DELETE from a parent and its child at once is no drift, whether the cascade takes the child's row or its reference.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE loose (word VARCHAR(8), p INT, q INT,
    FOREIGN KEY (p) REFERENCES p(id) ON DELETE SET NULL, FOREIGN KEY (q) REFERENCES p(id) ON DELETE SET NULL);
  CREATE TABLE bare (p INT, FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE);
  INSERT INTO p VALUES (1),(2),(3),(4);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
  INSERT INTO loose VALUES ('a',NULL,NULL),('A',NULL,3),('a',2,3),('a',3,3);
  INSERT INTO bare VALUES (3),(4),(4);
steps:
  - start
  - stop
  - source: |
      DELETE p, c FROM p JOIN c ON c.p = p.id WHERE p.id = 1;
      DELETE p, loose FROM p STRAIGHT_JOIN loose ON loose.p = p.id WHERE p.id = 2;
      DELETE p, bare FROM p STRAIGHT_JOIN bare ON bare.p = p.id WHERE p.id = 4;
  - start
  - expect:
      loose: [[a, null, null], [A, null, 3], [a, 3, 3]]
  - expect-synced
