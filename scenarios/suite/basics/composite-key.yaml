about: Rows that share an id survive side by side under a composite primary key.
also-stopped: true
source: |
  CREATE TABLE seat (id INT, holder VARCHAR(20), price INT, PRIMARY KEY (id, holder));
  INSERT INTO seat VALUES (1, 'ann', 10);
steps:
  - start
  - source: INSERT INTO seat VALUES (1, 'bob', 20), (1, 'cy', 30)
  - source: DELETE FROM seat WHERE holder = 'bob'
  - expect:
      seat: [[1, ann, 10], [1, cy, 30]]
