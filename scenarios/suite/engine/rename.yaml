about: After a shadow table is renamed into place, or two tables trade names, each name holds what it holds on the source.
also-stopped: true
source: |
  CREATE TABLE item (id INT PRIMARY KEY, n INT);
  CREATE TABLE blue (id INT PRIMARY KEY);
  CREATE TABLE green (id INT PRIMARY KEY);
  INSERT INTO item VALUES (1, 1), (2, 2);
  INSERT INTO blue VALUES (1);
  INSERT INTO green VALUES (2);
steps:
  - start
  - source: |
      CREATE TABLE _item_gho LIKE item;
      ALTER TABLE _item_gho ADD tier INT NOT NULL DEFAULT 1 AFTER id;
      INSERT INTO _item_gho (id, n) SELECT id, n FROM item;
  - expect-synced
  - source: |
      RENAME TABLE item TO _item_del, _item_gho TO item;
      INSERT INTO item VALUES (3, 2, 3);
      DROP TABLE _item_del;
      RENAME TABLE blue TO via, green TO blue, via TO green;
      INSERT INTO blue VALUES (1);
      ALTER TABLE green RENAME TO red;
      INSERT INTO red VALUES (5);
  - expect-synced
  - expect-query:
      sql: SHOW TABLES
      rows: [[blue], [item], [red]]
