about: Only what a transaction commits reaches the target.
source: |
  CREATE TABLE account (id INT PRIMARY KEY, balance DECIMAL(8,2));
  INSERT INTO account VALUES (1, 100), (2, 0);
steps:
  - start
  - source: |
      BEGIN;
      UPDATE account SET balance = balance - 40 WHERE id = 1;
      UPDATE account SET balance = balance + 40 WHERE id = 2;
  - expect:
      account: [[1, 100.00], [2, 0.00]]
  - source: |
      COMMIT;
      BEGIN;
      DELETE FROM account;
      ROLLBACK;
  - expect:
      account: [[1, 60.00], [2, 40.00]]
