about: One change touches one copy, however many distinct rows have copies.
also-stopped: true
source: |
  CREATE TABLE digits (d INT PRIMARY KEY);
  INSERT INTO digits VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8),(9);
  CREATE VIEW numbers AS SELECT a.d + 10*b.d + 100*c.d AS n FROM digits a, digits b, digits c;
  CREATE TABLE taps (gate INT, card VARCHAR(4));
  INSERT INTO taps SELECT n % 20, ELT(1 + n % 3, 'a', 'A') FROM numbers WHERE n < 300;
steps:
  - start
  - expect-synced
  - source: |
      DELETE FROM taps LIMIT 70;
      UPDATE taps SET gate = gate + 1 LIMIT 90;
      DELETE FROM taps WHERE card IS NULL LIMIT 1;
  - expect-synced
