about: Labels and defaults that the server shows as question marks are created as they really are.
also-stopped: true
source: |
  SET sql_mode = '';
  CREATE TABLE mood (id INT PRIMARY KEY, e ENUM('🙂','why?','🙃🙃') NOT NULL, s SET('☕','🍵'), note VARCHAR(4) DEFAULT '🌱');
  INSERT INTO mood VALUES (10, '🙂', '🍵', 'a'), (11, 'why?', '☕,🍵', 'b');
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO mood VALUES (20, '🙂', '🍵', 'a'), (21, 'why?', '☕,🍵', 'b');
      SET binlog_row_image = 'MINIMAL';
      INSERT INTO mood (id) VALUES (3);
  - expect-synced
