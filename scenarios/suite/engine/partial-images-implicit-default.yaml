about: A column that a MINIMAL insert leaves out gets its type's own default.
source: "CREATE TABLE t (id INT PRIMARY KEY, v INT, at DATETIME(6) DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), n INT NOT NULL, e ENUM('a') NOT NULL, b BLOB)"
steps:
  - start
  - stop
  - source: |
      SET binlog_row_image=MINIMAL, sql_mode='';
      INSERT INTO t (id) VALUES (1),(2);
      UPDATE t SET v=2;
      REPLACE INTO t (id,n) VALUES (1,4);
      INSERT INTO t (id) VALUES (2) ON DUPLICATE KEY UPDATE n=8;
  - start
  - expect-synced
