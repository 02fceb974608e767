about: Rows that were there are copied, and each later change follows.
also-stopped: true
source: |
  CREATE TABLE book (id INT PRIMARY KEY, title VARCHAR(40), copies INT);
  INSERT INTO book VALUES (1, 'Emma', 2), (2, 'Ulysses', 1);
steps:
  - start
  - expect:
      book: [[1, Emma, 2], [2, Ulysses, 1]]
  - source: |
      INSERT INTO book VALUES (3, '红楼梦', NULL);
      UPDATE book SET copies = 5 WHERE id = 1;
      DELETE FROM book WHERE id = 2;
  - expect:
      book: [[1, Emma, 5], [3, 红楼梦, null]]
  - verify: equal
