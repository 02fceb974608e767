about: Generated columns are never written, do not shift the others, and can be the key.
also-stopped: true
source: |
  CREATE TABLE a (id INT PRIMARY KEY, x INT, twice INT AS (x * 2) VIRTUAL, doc JSON AS (JSON_ARRAY(x)) VIRTUAL, y INT, ratio DOUBLE AS (x / y) STORED, KEY (twice));
  CREATE TABLE b (word VARCHAR(8) NOT NULL, code CHAR(32) AS (MD5(word)) STORED NOT NULL, n INT, PRIMARY KEY (code));
  INSERT INTO a (id, x, y) VALUES (1, 2, 3), (2, NULL, 1);
  INSERT INTO b (word, n) VALUES ('fern', 1), ('FERN', 1);
steps:
  - start
  - expect-synced
  - source: |
      UPDATE a SET x = 5;
      INSERT INTO a (id, x, y) VALUES (3, 1, 1);
      UPDATE b SET n = 2 WHERE code = MD5('FERN');
      DELETE FROM b WHERE code = MD5('fern');
  - expect-synced
