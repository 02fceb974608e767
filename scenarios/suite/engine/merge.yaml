about: Shards merge into one table, rows may move between them, and a schema change of one stops the run.
also-stopped: true
source: |
  CREATE TABLE part1 (id INT PRIMARY KEY, n INT);
  CREATE TABLE part2 LIKE part1;
  INSERT INTO part1 VALUES (1, 1), (3, 3);
  INSERT INTO part2 VALUES (2, 2);
job: ["--rename", "part*=whole"]
steps:
  - start
  - source: |
      BEGIN; INSERT INTO part2 VALUES (1, 10); DELETE FROM part1 WHERE id = 1; COMMIT;
      CREATE TABLE part3 LIKE part1;
      INSERT INTO part3 VALUES (4, 4);
  - expect:
      whole: [[1, 10], [2, 2], [3, 3], [4, 4]]
  - verify: equal
  - source: |
      ALTER TABLE part1 ADD x INT;
  - expect-error: [merge into, --recopy]
