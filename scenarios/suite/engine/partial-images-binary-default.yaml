about: A column that a MINIMAL insert leaves out gets its exact default, however the server prints it.
source: "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(3) DEFAULT '😀', b VARBINARY(3) DEFAULT x'ff00', f FLOAT DEFAULT 1.2345678, d DOUBLE DEFAULT 0.1234567890123456789, bt BIT(9) DEFAULT 257)"
steps:
  - start
  - stop
  - source: |
      SET binlog_row_image=MINIMAL;
      INSERT INTO t (id) VALUES (1);
  - start
  - expect-synced
