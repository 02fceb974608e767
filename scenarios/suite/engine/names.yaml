about: Any legal name works for a table, a column or a key.
also-stopped: true
source: |
  CREATE TABLE `se``lect; 表` (`a b` INT PRIMARY KEY, `from` TEXT, `it's "x"\` INT, `rank` INT, KEY `k``1` (`rank`));
  INSERT INTO `se``lect; 表` VALUES (1, 'a', 1, 1), (2, 'b', 2, 2);
job: --chunk-size 1
steps:
  - start
  - expect-synced
  - source: |
      UPDATE `se``lect; 表` SET `from` = 'c';
      ALTER TABLE `se``lect; 表` ADD `,)` INT DEFAULT 4 /* , DROP `from` */ COMMENT 'RENAME TO x, (';
      DELETE FROM `se``lect; 表` WHERE `a b` = 1;
  - expect-synced
