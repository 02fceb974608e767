about: A geometry keeps its bytes and its SRID, and can be found again without a key.
also-stopped: true
source: |
  CREATE TABLE shapes (g GEOMETRY, n INT);
  CREATE TABLE bundles (g GEOMETRYCOLLECTION);
  INSERT INTO shapes VALUES (ST_GeomFromText('POINT(1 2)'), 1), (ST_GeomFromText('POINT(1 2)', 3857), 1), (ST_GeomFromText('LINESTRING(0 0, 0.1 0.7)'), 1);
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO shapes VALUES (ST_GeomFromText('POINT(1 2)'), 2), (ST_GeomFromText('POINT(1 2)', 3857), 2), (ST_GeomFromText('LINESTRING(0 0, 0.1 0.7)'), 2);
      UPDATE shapes SET n = 9 WHERE ST_SRID(g) = 3857;
  - expect-synced
