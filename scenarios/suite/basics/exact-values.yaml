about: Values that are easy to bend arrive exact, through the snapshot and through the binlog.
source: |
  CREATE TABLE sample (id INT PRIMARY KEY, f FLOAT, d DOUBLE, n BIGINT UNSIGNED, s VARCHAR(10), b VARBINARY(4), t DATETIME(6));
  INSERT INTO sample VALUES (1, 1.2345678, 0.1e0 + 0.2e0, 18446744073709551615, 'é ', X'00FF00', '2024-02-29 23:59:59.999999');
steps:
  - start
  - source: INSERT INTO sample VALUES (2, 16777215, 1e-300, 9223372036854775808, '😀', '', '1000-01-01 00:00:00.000001')
  - expect-synced
