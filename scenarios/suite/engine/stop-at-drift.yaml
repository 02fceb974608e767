about: A target that lacks a changed row stops the run, with or without a key, and nothing of that batch is applied.
source: |
  CREATE TABLE keyed (id INT PRIMARY KEY, n INT);
  CREATE TABLE loose (n INT);
  INSERT INTO keyed VALUES (1, 1), (2, 2);
  INSERT INTO loose VALUES (1), (2);
steps:
  - start
  - target: |
      DELETE FROM keyed WHERE id = 1;
  - source: |
      UPDATE keyed SET n = 5;
  - expect-error: [binlog position, drifted, --recopy keyed]
  - expect:
      keyed: [[2, 2]]
  - start: --recopy keyed
  - target: |
      DELETE FROM loose WHERE n = 1;
  - source: |
      DELETE FROM loose;
  - expect-error: [drifted, --recopy loose]
  - start: --recopy loose
  - expect-synced
