# Run this with `rowtally test .`. The language is in Rowtally's docs/scenarios.md.
about: Orders reach the target, and a crash of the sync loses none.

# SQL that builds the source. The target's tables are created for you.
source: |
  CREATE TABLE orders (id INT PRIMARY KEY, customer VARCHAR(40), total DECIMAL(8,2));
  INSERT INTO orders VALUES (1, 'ann', 9.50);

# Flags of `rowtally sync`.
job: --tables orders

steps:
  - start
  - source: INSERT INTO orders VALUES (2, 'bob', NULL)
  - expect:
      orders: [[1, ann, 9.50], [2, bob, null]]

  - kill
  - source: DELETE FROM orders WHERE id = 1
  - start
  - expect:
      orders: [[2, bob, null]]

  - workload: {seed: 1, changes: 200, writers: 2}
  - expect-synced
