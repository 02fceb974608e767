about: Zero, partial and impossible dates, and negative fractions of a TIME, arrive unchanged.
also-stopped: true
source: |
  SET sql_mode = 'ALLOW_INVALID_DATES';
  CREATE TABLE t (id INT, d DATE, dt DATETIME(5), ts TIMESTAMP(2) NULL, y YEAR, t2 TIME(2), t4 TIME(4), t6 TIME(6));
  INSERT INTO t VALUES (1, '0000-00-00', '0000-00-00', 0, 0, '-00:00:00.01', '-00:00:00.0001', '-00:00:00.000001'),
    (1, '2021-00-09', '2021-04-31 23:59:59.99999', '1970-01-01 00:00:01', 1901, '-838:59:59', '12:00:00', '838:59:59'),
    (1, '0001-01-01', '1969-12-31 00:00:00.5', '2038-01-19 03:14:07', 2155, '00:00:00', NULL, '-25:00:00.5');
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO t VALUES (2, '0000-00-00', '0000-00-00', 0, 0, '-00:00:00.01', '-00:00:00.0001', '-00:00:00.000001'),
        (2, '2021-00-09', '2021-04-31 23:59:59.99999', '1970-01-01 00:00:01', 1901, '-838:59:59', '12:00:00', '838:59:59'),
        (2, '0001-01-01', '1969-12-31 00:00:00.5', '2038-01-19 03:14:07', 2155, '00:00:00', NULL, '-25:00:00.5');
      UPDATE t SET id = id + 10;
      DELETE FROM t WHERE y = 0 LIMIT 1;
  - expect-synced
