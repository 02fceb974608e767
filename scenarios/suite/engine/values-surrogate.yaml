about: Half a surrogate pair, which 5.7 stores as UTF-8 and 8.x does not, stops the run and is never cut off.
needs: {source: "< 8.0", target: ">= 8.0"}
source: |
  CREATE TABLE t (k VARCHAR(8) COLLATE utf8mb4_bin PRIMARY KEY);
  INSERT INTO t VALUES (''), (X'EDA8A1');
steps:
  - expect-error: [column k, does not fit]
  - source: DELETE FROM t WHERE k <> ''
  - start
  - expect-synced
