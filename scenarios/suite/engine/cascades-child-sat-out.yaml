about: A child that sat out a run of its parent gets the cascades that it missed.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
  CREATE TABLE d (p INT, FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE);
  INSERT INTO d VALUES (1),(2);
steps:
  - once
  - source: INSERT INTO d VALUES (1); DELETE FROM p WHERE id=1
  - once: --tables p,c
  - once
  - verify: equal
