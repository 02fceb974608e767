// Package binlog reads a source's binlog as transactions of row changes.
//
// In a [Stream], a dump receives events, a decoder parses and unpacks them, an
// assembler gathers them into each [Piece] with the rows of subscribed tables, and a
// queue bounded in bytes hands the pieces over. A [Cursor] adds them up to a position.
// A stream never reconnects by itself: its reader opens a new one from the stored position.
package binlog
