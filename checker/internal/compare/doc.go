// Package compare compares one target table with its sources, a range at a time.
//
// A [Table] says which columns are read and what names a row. Its [Cursor] cuts
// it into ranges that together cover every row of both sides. A [Worker] reads
// one range from both sides at once into sketches; only the rows of buckets
// that differ are sorted and classified. With pushdown, the servers' own digests
// come first, and only ever excuse rows from being read.
package compare
