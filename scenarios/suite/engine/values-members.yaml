about: ENUM, SET and BIT keep their number, whatever their labels look like.
also-stopped: true
source: |
  SET sql_mode = '';
  CREATE TABLE m (id INT, e ENUM('2','1','','a,b','it''s','back\\slash') NOT NULL, s SET('8','1','x'), b BIT(64), one BIT(1),
    wide SET('w0','w1','w2','w3','w4','w5','w6','w7','w8','w9','w10','w11','w12','w13','w14','w15','w16','w17','w18','w19','w20','w21','w22','w23','w24','w25','w26','w27','w28','w29','w30','w31','w32','w33','w34','w35','w36','w37','w38','w39','w40','w41','w42','w43','w44','w45','w46','w47','w48','w49','w50','w51','w52','w53','w54','w55','w56','w57','w58','w59','w60','w61','w62','w63'));
  INSERT INTO m VALUES (1, '1', '1', 18446744073709551615, 1, 'w0,w63'), (1, 'none', '', 53, 0, ''), (1, '', '8,x', 0, NULL, 'w63'), (1, 6, NULL, 18446744073709551614, 1, 'w1,w63');
steps:
  - start
  - expect-synced
  - source: |
      INSERT INTO m VALUES (2, '1', '1', 18446744073709551615, 1, 'w0,w63'), (2, 'none', '', 53, 0, ''), (2, '', '8,x', 0, NULL, 'w63'), (2, 6, NULL, 18446744073709551614, 1, 'w1,w63');
      UPDATE m SET id = id + 10 WHERE b <> 0;
      DELETE FROM m WHERE e + 0 = 0 LIMIT 1;
  - expect-synced
