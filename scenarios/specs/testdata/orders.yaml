about: A paid order shows as paid.
source: |
  CREATE TABLE orders (id INT PRIMARY KEY, state VARCHAR(10));
  INSERT INTO orders VALUES (1, 'open');
steps:
  - start
  - source: UPDATE orders SET state = 'paid'
  - expect:
      orders: [[1, paid]]
