about: Columns that a MINIMAL or NOBLOB image leaves out keep their value or get their default.
also-stopped: true
source: |
  CREATE TABLE post (id INT PRIMARY KEY, title VARCHAR(8) DEFAULT 'none', body TEXT, seen TIMESTAMP NULL ON UPDATE CURRENT_TIMESTAMP);
  CREATE TABLE loose (n INT DEFAULT 3, body TEXT);
  INSERT INTO post VALUES (1, 'a', 'x', NULL), (2, 'b', 'y', NULL), (3, 'c', 'z', NULL);
  INSERT INTO loose VALUES (1, 'x'), (1, 'y');
steps:
  - start
  - expect-synced
  - source: |
      SET binlog_row_image = 'NOBLOB';
      UPDATE post SET title = NULL WHERE id = 1;
      UPDATE loose SET n = 2 WHERE body = 'x';
      SET binlog_row_image = 'MINIMAL';
      UPDATE post SET id = 9 WHERE id = 2;
      INSERT INTO post (id) VALUES (4);
      DELETE FROM post WHERE id = 3;
      UPDATE loose SET body = 'z' WHERE n = 1;
      INSERT INTO loose (body) VALUES ('w');
  - expect-synced
