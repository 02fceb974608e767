about: Every bit of a FLOAT and a DOUBLE arrives, as a key and at the limit of a declared precision too.
also-stopped: true
source: |
  SET sql_mode = '';
  CREATE TABLE f (k FLOAT, id INT, d DOUBLE, p FLOAT(9,3), q DOUBLE(20,3), PRIMARY KEY (k, id));
  INSERT INTO f VALUES (16777215, 1, 0.1e0 + 0.2e0, 999999.999, 12345678901234.567), (16777214, 1, -0e0, -1e9, 0.001),
    (3.4028234e38, 1, 4.9e-324, 0.1, 0), (1.4e-45, 1, -1.7976931348623157e308, NULL, NULL);
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO f VALUES (16777215, 2, 0.1e0 + 0.2e0, 999999.999, 12345678901234.567), (16777214, 2, -0e0, -1e9, 0.001),
        (3.4028234e38, 2, 4.9e-324, 0.1, 0), (1.4e-45, 2, -1.7976931348623157e308, NULL, NULL);
      UPDATE f SET d = d / 7 WHERE k > 1;
      DELETE FROM f WHERE k = 16777214 AND id = 1;
  - expect-synced
