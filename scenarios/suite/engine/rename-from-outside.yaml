about: A table that is swapped for one outside the selection is copied again, and takes its new columns.
also-stopped: true
source: |
  CREATE TABLE item (id INT PRIMARY KEY, n INT);
  INSERT INTO item VALUES (1, 1), (2, 2);
job: --tables item
steps:
  - start
  - expect-synced
  - source: |
      CREATE TABLE _item_gho LIKE item;
      ALTER TABLE _item_gho ADD tier INT NOT NULL DEFAULT 1 AFTER id;
      INSERT INTO _item_gho (id, n) SELECT id, n FROM item;
      RENAME TABLE item TO _item_old, _item_gho TO item;
      DROP TABLE _item_old;
      UPDATE item SET tier = 3 WHERE id = 1;
  - expect-synced
  - expect-query:
      sql: SHOW TABLES
      rows: [[item]]
