// Package ddl finds and replaces the names in statements, and builds target tables.
//
// It does not interpret ALTER TABLE. [Parse] says only which tables a statement
// touches and cuts it into clauses; a [Rewriter] aims those at another table;
// and a [Scratch] table lets MySQL itself show what they do to a definition.
package ddl
