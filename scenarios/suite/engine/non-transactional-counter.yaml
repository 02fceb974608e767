about: A MyISAM table that counts within groups gets an InnoDB target, with the same numbers.
also-stopped: true
source: |
  CREATE TABLE t (kind CHAR(1) NOT NULL, id INT NOT NULL AUTO_INCREMENT, PRIMARY KEY (kind, id)) ENGINE = MyISAM;
  INSERT INTO t (kind) VALUES ('a'), ('a'), ('b');
job: --lock-non-transactional
steps:
  - start
  - source: |
      INSERT INTO t (kind) VALUES ('b');
      ALTER TABLE t ADD n INT DEFAULT 7;
      INSERT INTO t (kind) VALUES ('c');
  - expect:
      t: [[a, 1, 7], [a, 2, 7], [b, 1, 7], [b, 2, 7], [c, 1, 7]]
  - expect-synced
