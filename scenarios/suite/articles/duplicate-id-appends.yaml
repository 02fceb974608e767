about: >
  A Flink job reads a keyless table through a catalog. With no key on the sink, a
  second row with an id is appended.
source: |
  CREATE TABLE exam (id INT, name VARCHAR(40), score INT);
  INSERT INTO exam VALUES (1, 'mei', 70), (2, 'lan', 90);
target: CREATE TABLE exam_copy (id INT, name VARCHAR(40), score INT);
flink: |
  CREATE CATALOG school WITH (
    'type' = 'mysql', 'hostname' = 'source.invalid', 'username' = 'reader', 'password' = '',
    'default-database' = '${ROWTALLY_SOURCE_DATABASE}'
  );
  CREATE TEMPORARY TABLE copies (id INT, name VARCHAR, score INT) WITH (
    'connector' = 'rds', 'tableName' = 'exam_copy', 'userName' = 'writer', 'password' = '',
    'url' = 'jdbc:mysql://target.invalid/${ROWTALLY_TARGET_DATABASE}'
  );
  INSERT INTO copies
  SELECT * FROM `school`.`${ROWTALLY_SOURCE_DATABASE}`.`exam` /*+ OPTIONS('server-id' = '6100-6118') */;
steps:
  - start
  - source: INSERT INTO exam VALUES (3, 'zhu', 55)
  - expect:
      exam_copy: [[1, mei, 70], [2, lan, 90], [3, zhu, 55]]
  - source: |
      DELETE FROM exam WHERE id = 3;
      UPDATE exam SET score = 99 WHERE id = 1;
  - expect:
      exam_copy: [[1, mei, 99], [2, lan, 90]]
  - source: INSERT INTO exam VALUES (1, 'mei', 61)
  - expect:
      exam_copy: [[1, mei, 99], [1, mei, 61], [2, lan, 90]]
  - verify: equal
