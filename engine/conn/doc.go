// Package conn connects to MySQL.
//
// An [Endpoint] says where a server is and how to log in. [Open] turns it into
// a [DB], a pool for ordinary queries that knows its [Server]. A [Session] is
// one connection of that server, for transactions, locks and bulk rows.
package conn
