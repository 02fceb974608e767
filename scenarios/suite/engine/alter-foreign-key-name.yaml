about: A foreign key that was given only an index name can be dropped.
source: |
  CREATE TABLE p (id INT PRIMARY KEY);
  INSERT INTO p VALUES (1),(2),(3);
  CREATE TABLE c (id INT PRIMARY KEY, p INT);
  INSERT INTO c VALUES (1,1),(2,2);
needs: {source: "< 8.0"}
steps:
  - start
  - stop
  - source: |
      ALTER TABLE c ADD FOREIGN KEY ix (p) REFERENCES p(id) ON DELETE CASCADE;
      ALTER TABLE c DROP FOREIGN KEY c_ibfk_1;
      DELETE FROM p WHERE id=1;
  - start
  - expect-synced
