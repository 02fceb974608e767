about: Hidden rows take part in a schema change and keep their order; dropping the key stops the run.
also-stopped: true
source: |
  CREATE TABLE t (id INT, name VARCHAR(8), spare INT);
job: --upsert-key t=id
steps:
  - start
  - source: |
      INSERT INTO t VALUES (1, 'first', 0), (1, 'second', 0), (1, 'third', 0);
      UPDATE t SET spare = 1 WHERE name = 'first';
      ALTER TABLE t DROP spare, ADD n INT DEFAULT 7 FIRST, ADD KEY (name);
      DELETE FROM t WHERE name = 'third';
  - expect:
      t: [[7, 1, first]]
  - source: |
      DELETE FROM t WHERE name = 'first';
  - expect:
      t: [[7, 1, second]]
  - source: |
      ALTER TABLE t DROP id;
  - expect-error: [breaks the job, --recopy t]
