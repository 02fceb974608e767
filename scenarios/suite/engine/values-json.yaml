about: JSON keeps its numbers, escapes and nulls, in a table with a key and in one without.
also-stopped: true
source: |
  CREATE TABLE docs (id INT PRIMARY KEY, j JSON);
  CREATE TABLE loose (j JSON, n INT);
  INSERT INTO docs VALUES (10, NULL), (11, 'null'), (12, '{"": [], "a<b": "\\u0000\\u001f\\u007f\\"🙂", "n": [18446744073709551615, -9223372036854775808, 2.0, 1e22]}'),
    (13, JSON_ARRAY(0.1e0 + 0.7e0, 1e0 / 3, 1.2345678901234567e-200, JSON_OBJECT('k\\"', 123456789.12345678e0, 't', TRUE))),
    (14, JSON_OBJECT('exact', CAST('98765432109876543210.0123456789' AS DECIMAL(30,10)), 'price', CAST(7.5 AS DECIMAL(6,2)), 'day', DATE '2020-02-29')),
    (15, JSON_OBJECT('long', REPEAT('x', 66000), 'n', -66000));
  INSERT INTO loose SELECT j, 0 FROM docs;
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO docs VALUES (20, NULL), (21, 'null'), (22, '{"": [], "a<b": "\\u0000\\u001f\\u007f\\"🙂", "n": [18446744073709551615, -9223372036854775808, 2.0, 1e22]}'),
        (23, JSON_ARRAY(0.1e0 + 0.7e0, 1e0 / 3, 1.2345678901234567e-200, JSON_OBJECT('k\\"', 123456789.12345678e0, 't', TRUE))),
        (24, JSON_OBJECT('exact', CAST('98765432109876543210.0123456789' AS DECIMAL(30,10)), 'price', CAST(7.5 AS DECIMAL(6,2)), 'day', DATE '2020-02-29')),
        (25, JSON_OBJECT('long', REPEAT('x', 66000), 'n', -66000));
      INSERT INTO loose SELECT j, 0 FROM docs;
      UPDATE loose SET n = 1;
      DELETE FROM loose WHERE JSON_TYPE(j) = 'OBJECT' LIMIT 4;
  - expect-synced
