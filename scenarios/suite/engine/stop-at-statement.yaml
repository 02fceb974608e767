about: A write in statement format stops the run if it may have reached a synced table, and passes if it cannot have.
needs:
  exclusive: true
source: |
  CREATE TABLE t (id INT PRIMARY KEY);
  CREATE TABLE beat (id INT PRIMARY KEY);
job: --tables t
steps:
  - start
  - source: |
      SET binlog_format = 'STATEMENT';
      REPLACE INTO beat SELECT COUNT(*) FROM t;
      SET binlog_format = 'ROW';
      INSERT INTO t VALUES (1);
  - expect-synced
  - source: |
      SET binlog_format = 'STATEMENT';
      INSERT INTO t VALUES (2);
  - expect-error: [binlog position, logged as a statement, --recopy t]
  - start: --recopy t
  - expect-synced
  - source: |
      CREATE TRIGGER copy AFTER INSERT ON beat FOR EACH ROW INSERT INTO t VALUES (NEW.id);
      INSERT INTO beat VALUES (3);
  - expect-error: [trigger copy]
  - start: --recopy t
  - expect-synced
