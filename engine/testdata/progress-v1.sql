-- Stored progress of format version 1, with its target tables: a followed table with a prepared XA
-- transaction, an upsert table with a hidden row, and a copy of which one chunk is finished.
-- POSITION stands for a place in the source's binlog.
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `v1_state` /*!40100 DEFAULT CHARACTER SET utf8 */;
USE `v1_state`;
CREATE TABLE `counts` (
  `pair_id` bigint(20) NOT NULL,
  `row_count` bigint(20) NOT NULL,
  PRIMARY KEY (`pair_id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
CREATE TABLE `format` (
  `version` int(11) NOT NULL,
  PRIMARY KEY (`version`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `format` VALUES (1);
CREATE TABLE `live_rows` (
  `seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `key_hash` binary(16) NOT NULL,
  `row_hash` binary(16) NOT NULL,
  `pair_id` bigint(20) NOT NULL,
  `body` longblob NOT NULL,
  PRIMARY KEY (`seq`),
  KEY `key_hash` (`key_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4;
INSERT INTO `live_rows` VALUES (1,0xBF4CBC21C7BCC8F354D2C8C1BCF18F69,0xE76DD577FE9D244A56E89EBAB9B964E1,926119483921111711,0x0203610331);
INSERT INTO `live_rows` VALUES (2,0xBF4CBC21C7BCC8F354D2C8C1BCF18F69,0xE6880F0CD64B0F9739CF0AA67A6EA91E,926119483921111711,0x0203410332);
CREATE TABLE `pairs` (
  `id` bigint(20) NOT NULL,
  `target_id` bigint(20) NOT NULL,
  `run_id` bigint(20) NOT NULL,
  `state` longtext NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `pairs` VALUES (895298453638773415,3997994441760380420,2534482930866417072,'{"source":{"database":"v1_source","table":"partial"},"target":{"database":"v1_target","table":"partial"},"phase":"copying","position":POSITION,"definition":{"name":{"database":"v1_source","table":"partial"},"engine":"InnoDB","collation":"utf8mb4_general_ci","columns":[{"name":"id","dataType":"int","type":"int(11)","precision":10}],"indexes":[{"name":"PRIMARY","unique":true,"type":"BTREE","parts":[{"column":"id"}]}],"create":"CREATE TABLE `partial` (\\n  `id` int(11) NOT NULL,\\n  PRIMARY KEY (`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"},"fullCopy":true,"created":true,"chunkKey":["id"]}');
INSERT INTO `pairs` VALUES (926119483921111711,3037898809485128482,2534482930866417072,'{"source":{"database":"v1_source","table":"shared"},"target":{"database":"v1_target","table":"shared"},"phase":"following","position":POSITION,"definition":{"name":{"database":"v1_source","table":"shared"},"engine":"InnoDB","collation":"utf8mb4_general_ci","columns":[{"name":"k","dataType":"varchar","type":"varchar(4)","nullable":true,"charset":"utf8mb4","collation":"utf8mb4_general_ci","length":4,"octets":16},{"name":"n","dataType":"int","type":"int(11)","nullable":true,"precision":10}],"create":"CREATE TABLE `shared` (\\n  `k` varchar(4) DEFAULT NULL,\\n  `n` int(11) DEFAULT NULL\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"},"key":["k"],"tracked":true,"fullCopy":true,"created":true}');
INSERT INTO `pairs` VALUES (985633104153747390,6306096966353753713,2534482930866417072,'{"source":{"database":"v1_source","table":"plain"},"target":{"database":"v1_target","table":"plain"},"phase":"following","position":POSITION,"definition":{"name":{"database":"v1_source","table":"plain"},"engine":"InnoDB","collation":"utf8mb4_general_ci","columns":[{"name":"id","dataType":"int","type":"int(11)","precision":10},{"name":"n","dataType":"int","type":"int(11)","nullable":true,"precision":10}],"indexes":[{"name":"PRIMARY","unique":true,"type":"BTREE","parts":[{"column":"id"}]}],"create":"CREATE TABLE `plain` (\\n  `id` int(11) NOT NULL,\\n  `n` int(11) DEFAULT NULL,\\n  PRIMARY KEY (`id`)\\n) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"},"fullCopy":true,"created":true,"chunkKey":["id"]}');
CREATE TABLE `prepared_rows` (
  `seq` bigint(20) NOT NULL AUTO_INCREMENT,
  `xid` binary(16) NOT NULL,
  `pair_id` bigint(20) NOT NULL,
  `body` longblob NOT NULL,
  PRIMARY KEY (`seq`),
  KEY `xid` (`xid`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4;
INSERT INTO `prepared_rows` VALUES (1,0x7D182899E11690F1BC0FE3F1A20B978C,985633104153747390,0x01000203320332);
CREATE TABLE `ranges` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `pair_id` bigint(20) NOT NULL,
  `bounds` mediumtext NOT NULL,
  `row_count` bigint(20) NOT NULL,
  PRIMARY KEY (`id`),
  KEY `pair_id` (`pair_id`)
) ENGINE=InnoDB AUTO_INCREMENT=4 DEFAULT CHARSET=utf8mb4;
INSERT INTO `ranges` VALUES (1,985633104153747390,'{"low":null,"high":null}',1);
INSERT INTO `ranges` VALUES (2,926119483921111711,'{"low":null,"high":null}',2);
INSERT INTO `ranges` VALUES (3,895298453638773415,'{"low":null,"high":["Mg=="]}',2);
CREATE TABLE `runs` (
  `id` bigint(20) NOT NULL,
  `fenced` tinyint(1) NOT NULL DEFAULT '0',
  `position` mediumtext,
  `lag_ms` bigint(20) NOT NULL DEFAULT '0',
  `updated` datetime(3) NOT NULL,
  `wanted` bigint(20) NOT NULL DEFAULT '0',
  `holder` bigint(20) DEFAULT NULL,
  `hold_until` datetime(3) DEFAULT NULL,
  `hold_at` mediumtext,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `runs` VALUES (882119405795738079,1,'POSITION',0,'2027-01-02 17:27:18.943',0,NULL,NULL,NULL);
INSERT INTO `runs` VALUES (2534482930866417072,0,'POSITION',0,'2027-01-02 17:27:20.306',0,NULL,NULL,NULL);
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `v1_target` /*!40100 DEFAULT CHARACTER SET utf8mb4 */;
USE `v1_target`;
CREATE TABLE `partial` (
  `id` int(11) NOT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `partial` VALUES (1);
INSERT INTO `partial` VALUES (2);
CREATE TABLE `plain` (
  `id` int(11) NOT NULL,
  `n` int(11) DEFAULT NULL,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4;
INSERT INTO `plain` VALUES (1,1);
CREATE TABLE `shared` (
  `k` varchar(4) DEFAULT NULL,
  `n` int(11) DEFAULT NULL,
  UNIQUE KEY `k` (`k`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
INSERT INTO `shared` VALUES ('A',2);
