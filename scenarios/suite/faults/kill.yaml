about: After kill -9, the sync goes on where it was, and adds nothing twice.
source: |
  CREATE TABLE tick (n INT);
  INSERT INTO tick VALUES (1), (2);
steps:
  - start
  - source: INSERT INTO tick VALUES (3)
  - kill
  - source: INSERT INTO tick VALUES (4)
  - start
  - expect:
      tick: [[1], [2], [3], [4]]
