about: A partial JSON update, which cannot be read, stops the run.
needs:
  source: ">= 8.0"
source: |
  CREATE TABLE t (id INT PRIMARY KEY, j JSON);
  INSERT INTO t VALUES (1, JSON_OBJECT('a', 1, 'pad', REPEAT('x', 200)));
steps:
  - start
  - source: |
      SET binlog_row_value_options = 'PARTIAL_JSON';
      UPDATE t SET j = JSON_SET(j, '$.a', 2);
  - expect-error: [partial JSON, --recopy t]
  - start: --recopy t
  - expect-synced
