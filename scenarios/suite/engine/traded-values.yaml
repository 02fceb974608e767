about: Rows may trade unique values and keys within one batch.
also-stopped: true
source: |
  CREATE TABLE seats (id INT PRIMARY KEY, seat INT NOT NULL UNIQUE, tag VARCHAR(4) UNIQUE, n INT);
  INSERT INTO seats VALUES (1, 1, 'a', 0), (2, 2, 'b', 0), (3, 3, 'c', 0), (4, 4, 'd', 0);
steps:
  - start
  - expect-synced
  - source: |
      BEGIN;
      UPDATE seats SET seat = 0 WHERE id = 1;
      UPDATE seats SET seat = 1 WHERE id = 2;
      UPDATE seats SET seat = 2 WHERE id = 1;
      UPDATE seats SET tag = NULL WHERE id = 3;
      UPDATE seats SET tag = 'C' WHERE id = 4;
      UPDATE seats SET id = id + 1 ORDER BY id DESC;
      UPDATE seats SET n = 1 WHERE id = 4;
      COMMIT;
      REPLACE INTO seats VALUES (9, 1, 'a', 0);
  - expect-synced
