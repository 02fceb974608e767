about: Chunks cover every row once, under any kind of key.
also-stopped: true
source: |
  CREATE TABLE digits (d INT PRIMARY KEY);
  INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
  CREATE VIEW numbers AS SELECT a.d + 10*b.d + 100*c.d AS n FROM digits a, digits b, digits c;
  CREATE TABLE words (k VARCHAR(12) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT);
  INSERT INTO words SELECT CONCAT(ELT(1 + n % 6, 'a', 'B', 'ä', '_', 'Z', '~'), n), n FROM numbers WHERE n < 200;
  INSERT INTO words VALUES ('', -1), ('\t', -2), ('a', -3), ('a\t', -4);
  CREATE TABLE sparse (id BIGINT PRIMARY KEY, n INT);
  INSERT INTO sparse SELECT 9007199254740992 + n, n FROM numbers WHERE n < 100;
  INSERT INTO sparse VALUES (-9223372036854775808, -1), (9223372036854775807, -2);
  CREATE TABLE skewed (a INT, b BINARY(2), n INT, PRIMARY KEY (a, b));
  INSERT INTO skewed SELECT IF(n = 7, 1, 5), CHAR(n), n FROM numbers WHERE n < 100;
  CREATE TABLE nullable (a INT, b DATE, n INT, UNIQUE KEY (a, b));
  INSERT INTO nullable SELECT IF(n % 3, n % 5, NULL), IF(n % 2, FROM_DAYS(730000 + n), NULL), n FROM numbers WHERE n < 100;
  CREATE TABLE members (e ENUM('z','a'), b BIT(8), n INT, PRIMARY KEY (e, b));
  INSERT INTO members SELECT 1 + n % 2, n, n FROM numbers WHERE n < 100;
  CREATE TABLE vacant (id INT PRIMARY KEY);
job: --chunk-size 17
steps:
  - start
  - expect-synced
  - source: |
      UPDATE words SET k = UPPER(k) WHERE n % 7 = 0;
      UPDATE sparse SET id = id - 1000 WHERE n BETWEEN 1 AND 9;
      DELETE FROM skewed WHERE n % 9 = 0;
      UPDATE nullable SET n = -n WHERE a IS NULL;
      UPDATE members SET e = 'a' WHERE n < 10;
  - expect-synced
