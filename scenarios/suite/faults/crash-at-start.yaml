about: The source crashes just as the sync starts, and the rows still arrive.
source: |
  CREATE TABLE t (n INT);
  INSERT INTO t VALUES (1), (1);
steps:
  - spawn
  - crash-server: source
  - expect-synced
