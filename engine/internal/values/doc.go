// Package values carries column values from the source to the target without changing them.
//
// Whether it was read by the copy or from the binlog, a value is text: a number
// in decimal, a float in exponent form, an ENUM, SET or BIT as its number, a
// string as the bytes of its own character set, a TIMESTAMP in UTC. A [Field]
// checks that it fits its target column and writes it as SQL or for LOAD DATA.
package values
