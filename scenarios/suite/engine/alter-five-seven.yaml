about: An ALTER that only 5.7 can read means the same on a newer target.
also-stopped: true
needs:
  source: "< 8.0"
source: |
  CREATE TABLE t (id INT PRIMARY KEY) CHARSET latin1;
  INSERT INTO t VALUES (1);
steps:
  - start
  - expect-synced
  - source: |
      SET NAMES latin1;
      ALTER TABLE t ADD rank INT CHECK (rank > 5), ADD `café` VARCHAR(4) CHARACTER SET utf8mb4, ADD UNIQUE (`café`);
      SET NAMES utf8mb4;
      INSERT INTO t VALUES (2, 1, 'a'), (3, 1, '𝒶');
  - expect-synced
  - expect-query:
      sql: SELECT collation_name FROM information_schema.columns WHERE table_schema = DATABASE() AND data_type = 'varchar'
      rows: [[utf8mb4_general_ci]]
