-- A stand-in for Sakila with the features that matter to a move: cascades, a
-- cycle of foreign keys, auto-updated timestamps, FULLTEXT, a trigger and views.
SET foreign_key_checks = 0;
CREATE DATABASE sakila CHARACTER SET utf8;
USE sakila;

CREATE TABLE actor (
  actor_id SMALLINT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  first_name VARCHAR(45) NOT NULL,
  last_update TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
);
CREATE TABLE film (
  film_id SMALLINT UNSIGNED AUTO_INCREMENT PRIMARY KEY,
  title VARCHAR(255) NOT NULL,
  language_id TINYINT UNSIGNED NOT NULL,
  rental_rate DECIMAL(4,2) NOT NULL DEFAULT 1.50,
  released YEAR,
  extras SET('poster', 'trailer'),
  KEY (title)
);
CREATE TABLE film_text (film_id SMALLINT UNSIGNED PRIMARY KEY, title VARCHAR(255), FULLTEXT KEY (title));
CREATE TABLE film_actor (
  actor_id SMALLINT UNSIGNED NOT NULL,
  film_id SMALLINT UNSIGNED NOT NULL,
  PRIMARY KEY (actor_id, film_id),
  FOREIGN KEY (actor_id) REFERENCES actor (actor_id) ON UPDATE CASCADE,
  FOREIGN KEY (film_id) REFERENCES film (film_id) ON UPDATE CASCADE
);
CREATE TABLE staff (id INT PRIMARY KEY, store INT NOT NULL, picture BLOB, FOREIGN KEY (store) REFERENCES store (id) ON UPDATE CASCADE);
CREATE TABLE store (id INT PRIMARY KEY, boss INT UNIQUE, FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE SET NULL);
CREATE VIEW titles AS SELECT title FROM film;
CREATE VIEW names AS SELECT first_name FROM actor;

DELIMITER //
CREATE TRIGGER index_film AFTER INSERT ON film FOR EACH ROW BEGIN
  INSERT INTO film_text VALUES (NEW.film_id, NEW.title);
END//
DELIMITER ;

INSERT INTO actor (first_name) VALUES ('PENELOPE'), ('ZOË'), ('OMAR');
INSERT INTO film (title, language_id, released, extras) VALUES ('FIRST LIGHT', 1, 1999, 'poster,trailer'), ('LAST ORDERS', 1, NULL, '');
INSERT INTO film_actor VALUES (1, 1), (2, 1), (2, 2);
INSERT INTO staff VALUES (1, 1, X'89504E4700');
INSERT INTO store VALUES (1, 1);
SET foreign_key_checks = 1;
