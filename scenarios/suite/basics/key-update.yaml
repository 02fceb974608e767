about: A row whose primary key changes leaves nothing under the old key.
source: |
  CREATE TABLE room (id INT PRIMARY KEY, guest VARCHAR(20));
  INSERT INTO room VALUES (1, 'ann'), (2, 'bob');
steps:
  - start
  - source: |
      UPDATE room SET id = 3 WHERE id = 1;
      UPDATE room SET id = 1 WHERE id = 2;
  - expect:
      room: [[3, ann], [1, bob]]
  - source: DELETE FROM room WHERE id = 3
  - expect:
      room: [[1, bob]]
