about: A key that the target would cut short is reported as such, not as the collision that follows from it.
source: |
  CREATE TABLE t (k VARCHAR(8) PRIMARY KEY);
  INSERT INTO t VALUES ('ab'), ('abc');
target: CREATE TABLE t (k VARCHAR(2) PRIMARY KEY)
steps:
  - expect-error: [column k, abc, does not fit]
  - expect:
      t: []
