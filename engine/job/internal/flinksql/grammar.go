package flinksql

import "github.com/alecthomas/participle/v2/lexer"

// Statement is one statement; at most one of its parts is set.
type Statement struct {
	Pos      lexer.Position
	Table    *Table   `parser:"(  'CREATE' 'TEMPORARY'? 'TABLE' @@"`
	Catalog  *Catalog `parser:" | 'CREATE' 'CATALOG' @@"`
	Database *Path    `parser:" | 'CREATE' 'DATABASE' ('IF' 'NOT' 'EXISTS')? @@"`
	Drop     *Path    `parser:" | 'DROP' 'TEMPORARY'? 'TABLE' ('IF' 'EXISTS')? @@"`
	Use      *Use     `parser:" | 'USE' @@"`
	Set      *Setting `parser:" | 'SET' @@"`
	Insert   *Insert  `parser:" | 'INSERT' 'INTO' @@ )"`
}

// Name is an identifier.
type Name struct {
	Pos  lexer.Position
	Text Text `parser:"@(Word | Quoted)"`
}

// Path is [[catalog.]database.]table.
type Path struct {
	Pos   lexer.Position
	Parts []Name `parser:"@@ ('.' @@)*"`
}

// Option is 'key' = 'value'. The quotes may be missing from a plain value.
type Option struct {
	Pos   lexer.Position
	Key   Text `parser:"@(String | Word (('.' | '-') Word)*) '='"`
	Value Text `parser:"@(String | '-'? Word (('.' | '-' | '/') Word)*)"`
}

// Setting is the rest of a SET statement.
type Setting struct {
	Tokens []lexer.Token
	Pos    lexer.Position
	Key    Text `parser:"@(String | Word (('.' | '-') Word)*) '='"`
	Value  Text `parser:"@(String | (Word | Symbol)+)"`
}

// Use is the rest of a USE statement.
type Use struct {
	Catalog bool `parser:"@'CATALOG'?"`
	Path    Path `parser:"@@"`
}

// Catalog is the rest of a CREATE CATALOG statement.
type Catalog struct {
	IfNotExists bool     `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Name        Name     `parser:"@@ ('COMMENT' String)?"`
	Options     []Option `parser:"'WITH' '(' (@@ (',' @@?)*)? ')'"`
}

// Table is the rest of a CREATE TABLE statement.
type Table struct {
	IfNotExists bool      `parser:"@('IF' 'NOT' 'EXISTS')?"`
	Path        Path      `parser:"@@"`
	Elements    []Element `parser:"'(' @@ (',' @@?)* ')' ('COMMENT' String)?"`
	Options     []Option  `parser:"'WITH' '(' (@@ (',' @@?)*)? ')'"`
}

// Element is a primary key, a watermark or a column.
type Element struct {
	Pos       lexer.Position
	Key       []Name  `parser:"  ('CONSTRAINT' (Word | Quoted))? 'PRIMARY' 'KEY' '(' @@ (',' @@)* ')' ('NOT' 'ENFORCED')?"`
	Watermark []Term  `parser:"| 'WATERMARK' 'FOR' @@+"`
	Column    *Column `parser:"| @@"`
}

// Column is a declared column. Its type is skipped, since real types come from the servers.
type Column struct {
	Name     Name   `parser:"@@"`
	Computed []Term `parser:"( 'AS' @@+"`
	Type     *Type  `parser:"| @@"`
	Metadata bool   `parser:"  ( @'METADATA' ('FROM' String)? 'VIRTUAL'?"`
	Key      bool   `parser:"  | ('CONSTRAINT' (Word | Quoted))? @'PRIMARY' 'KEY' ('NOT' 'ENFORCED')?"`
	Comment  string `parser:"  | 'COMMENT' @String | 'NOT'? 'NULL' )* )"`
}

// Type is a data type. Only words that continue a type may follow its name, so
// that a forgotten comma cannot swallow the next column.
type Type struct {
	Name  string `parser:"@Word"`
	Inner []Term `parser:"( '(' (@@ | ',')* ')'"`
	Angle *Angle `parser:"| @@ | 'UNSIGNED' | 'ZEROFILL' | 'PRECISION' | 'VARYING' | 'ARRAY' | 'MULTISET' | ('WITH' | 'WITHOUT') 'LOCAL'? 'TIME' 'ZONE' )*"`
}

// Angle is the parameters of ARRAY, MAP or ROW.
type Angle struct {
	Nested []Angle `parser:"'<' (@@ | ~'>')* '>'"`
}

// Term is a token, or tokens in parentheses.
type Term struct {
	Token string `parser:"  @(Word | Quoted | String | Symbol)"`
	Inner []Term `parser:"| '(' (@@ | ',')* ')'"`
}

// Insert is the rest of an INSERT INTO statement.
type Insert struct {
	Sink        Path     `parser:"@@"`
	SinkHints   []Option `parser:"('/*+' 'OPTIONS' '(' @@ (',' @@)* ')' '*/')?"`
	Columns     []Name   `parser:"('(' @@ (',' @@)* ')')?"`
	Items       []Item   `parser:"'SELECT' 'ALL'? @@ (',' @@)*"`
	Source      Path     `parser:"'FROM' @@"`
	SourceHints []Option `parser:"('/*+' 'OPTIONS' '(' @@ (',' @@)* ')' '*/')?"`
	Alias       Text     `parser:"('AS'? (?! 'WHERE' | 'JOIN' | 'LEFT' | 'RIGHT' | 'INNER' | 'FULL' | 'CROSS' | 'NATURAL' | 'GROUP' | 'ORDER' | 'LIMIT' | 'UNION' | 'INSERT' | 'CREATE') @(Word | Quoted))?"`
	LateHints   []Option `parser:"('/*+' 'OPTIONS' '(' @@ (',' @@)* ')' '*/')?"`
	Rest        *Rest    `parser:"@@?"`
}

// Item is one entry of a select list; see [Item.Column].
type Item struct {
	Pos    lexer.Position
	Tokens []lexer.Token
	Terms  []Term `parser:"((?! 'FROM') @@)+"`
}

// Rest is whatever follows the source table.
type Rest struct {
	Pos   lexer.Position
	First Text `parser:"@(Word | Quoted | String | Symbol | Punctuation | Hint) (Word | Quoted | String | Symbol | Punctuation | Hint)*"`
}
