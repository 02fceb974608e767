about: A DELETE from a parent and its child at once is no drift.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
steps:
  - start
  - stop
  - source: "DELETE p, c FROM p JOIN c ON c.p=p.id WHERE p.id=1"
  - start
  - expect-synced
