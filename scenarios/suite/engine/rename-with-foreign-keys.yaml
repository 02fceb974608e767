about: A parent and its child can be renamed together.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  CREATE TABLE c (id INT PRIMARY KEY, p INT, CONSTRAINT fk FOREIGN KEY (p) REFERENCES p(id) ON DELETE CASCADE ON UPDATE CASCADE);
  INSERT INTO p VALUES (1),(2),(3);
  INSERT INTO c VALUES (1,1),(2,2),(3,3);
steps:
  - start
  - stop
  - source: |
      RENAME TABLE p TO q;
      DELETE FROM q WHERE id=1;
      ALTER TABLE c RENAME d;
      UPDATE q SET id=9 WHERE id=2;
  - start
  - expect-synced
  - stop
  - source: "DELETE FROM q WHERE id=9"
  - start
  - expect-synced
