about: Values that double when escaped, in a row wider than the packet, arrive whole.
needs:
  target-settings: {max_allowed_packet: 4194304}
source: |
  CREATE TABLE big (id INT PRIMARY KEY, a LONGBLOB, b LONGTEXT, n INT);
  INSERT INTO big VALUES (1, REPEAT(X'275C', 1500000), REPEAT('é', 1200000), 0);
steps:
  - start
  - expect-synced
  - source: |
      UPDATE big SET n = 1;
      INSERT INTO big VALUES (2, REPEAT(X'00275C', 1000000), '', 0);
  - expect-synced
