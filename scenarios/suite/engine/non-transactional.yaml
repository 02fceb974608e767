about: A MyISAM table is copied only with the flag that allows its lock, and then followed.
source: |
  CREATE TABLE t (id INT PRIMARY KEY) ENGINE = MyISAM;
  INSERT INTO t VALUES (1);
steps:
  - expect-error: --lock-non-transactional
  - start: --lock-non-transactional
  - source: |
      INSERT INTO t VALUES (2);
      DELETE FROM t WHERE id = 1;
  - expect-synced
