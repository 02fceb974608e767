about: A cascading foreign key that only the target has stops the run before it can change rows.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
  CREATE TABLE d (id INT PRIMARY KEY, p INT);
  INSERT INTO d VALUES (1,1);
target: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE d (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE);
steps:
  - expect-error: [d_ibfk_1, drop it]
  - target: ALTER TABLE d DROP FOREIGN KEY d_ibfk_1
  - start
  - source: DELETE FROM p WHERE id = 1
  - expect-synced
