// Package snapshot copies a table in chunks, from views that its caller has opened.
//
// Workers read and load chunks at the same time but commit them in key order,
// so the finished part of a table is always all rows up to one border. A [Key]
// writes the comparison with a border, for a chunk's rows and for a changed row alike.
package snapshot
