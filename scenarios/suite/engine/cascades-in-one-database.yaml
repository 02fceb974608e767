about: Copies beside their sources refer to each other, never to the source tables.
also-stopped: true
same-database: true
source: |
  CREATE TABLE land (id INT PRIMARY KEY);
  CREATE TABLE town (id INT PRIMARY KEY, land INT, CONSTRAINT in_land FOREIGN KEY (land) REFERENCES land (id) ON DELETE CASCADE);
  INSERT INTO land VALUES (1), (2);
  INSERT INTO town VALUES (1, 1), (2, 2);
job: --tables land,town --rename land=land2 --rename town=town2
steps:
  - start
  - source: |
      ALTER TABLE town DROP FOREIGN KEY in_land;
      ALTER TABLE town ADD CONSTRAINT of_land FOREIGN KEY (land) REFERENCES land (id) ON DELETE CASCADE, ADD n INT;
      DELETE FROM land WHERE id = 1;
  - expect:
      town2: [[2, 2, null]]
  - expect-query:
      sql: SELECT table_name, referenced_table_name FROM information_schema.referential_constraints WHERE constraint_schema = DATABASE()
      rows: [[town, land], [town2, land2]]
