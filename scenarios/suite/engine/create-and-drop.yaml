about: Selected tables are created and dropped on the target, and no other table is touched.
also-stopped: true
source: |
  CREATE TABLE old (id INT PRIMARY KEY);
  CREATE TABLE reborn (id INT PRIMARY KEY);
  CREATE TABLE theirs (id INT);
  INSERT INTO reborn VALUES (1);
target: |
  CREATE TABLE theirs (id INT);
  INSERT INTO theirs VALUES (7);
job: --exclude theirs
steps:
  - start
  - source: |
      DROP TABLE old, reborn, theirs;
      CREATE TABLE reborn (name VARCHAR(4), id INT PRIMARY KEY);
      INSERT INTO reborn VALUES ('new', 2);
      CREATE TABLE fresh LIKE reborn;
      INSERT INTO fresh SELECT * FROM reborn;
      CREATE TABLE brief (id INT);
      DROP TABLE brief;
  - expect:
      reborn: [[new, 2]]
      fresh: [[new, 2]]
      theirs: [[7]]
  - expect-query:
      sql: SHOW TABLES
      rows: [[fresh], [reborn], [theirs]]
