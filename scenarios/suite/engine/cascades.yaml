about: Cascades, which the binlog does not hold, reach the target, and none runs where the source ran none.
also-stopped: true
source: |
  CREATE TABLE land (id INT PRIMARY KEY, name VARCHAR(8));
  CREATE TABLE town (id INT PRIMARY KEY, land INT, CONSTRAINT in_land FOREIGN KEY (land) REFERENCES land (id) ON DELETE CASCADE ON UPDATE CASCADE);
  CREATE TABLE lane (name VARCHAR(8), town INT, FOREIGN KEY (town) REFERENCES town (id) ON DELETE SET NULL);
  CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE);
  INSERT INTO land VALUES (1, 'a'), (2, 'b'), (3, 'c'), (4, 'd');
  INSERT INTO town VALUES (1, 1), (2, 2), (3, 3), (4, 4);
  INSERT INTO lane VALUES ('x', 1), ('x', 1), ('y', 3);
  INSERT INTO tree VALUES (1, NULL), (2, 1), (3, 2), (4, NULL);
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO town VALUES (5, 1);
      DELETE FROM land WHERE id = 1;
      UPDATE land SET id = 20 WHERE id = 2;
      UPDATE land SET name = 'kept' WHERE id = 3;
      DELETE FROM tree WHERE id = 1;
      SET foreign_key_checks = 0;
      DELETE FROM land WHERE id = 4;
      INSERT INTO town VALUES (6, 99);
      SET foreign_key_checks = 1;
  - expect-synced
  - restart: --recopy town
  - source: |
      DELETE FROM land WHERE id = 3;
  - expect-synced
