package values

import (
	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/schema"
)

// kind is a family of column types whose values are written alike.
type kind uint8

const (
	kindBytes kind = iota // binary strings, and what the server stores as one: geometry and vectors
	kindText
	kindJSON
	kindInteger
	kindDecimal
	kindFloat
	kindYear
	kindBit
	kindEnum
	kindSet
	kindDate // DATE, DATETIME and TIMESTAMP
	kindTime
)

var kinds = map[string]kind{
	"tinyint": kindInteger, "smallint": kindInteger, "mediumint": kindInteger, "int": kindInteger, "bigint": kindInteger,
	"decimal": kindDecimal, "float": kindFloat, "double": kindFloat, "year": kindYear, "bit": kindBit,
	"enum": kindEnum, "set": kindSet, "json": kindJSON,
	"date": kindDate, "datetime": kindDate, "timestamp": kindDate, "time": kindTime,
}

func kindOf(column schema.Column) kind {
	if k, ok := kinds[column.DataType]; ok {
		return k
	}
	if column.Charset == "" || column.Charset == "binary" {
		return kindBytes
	}
	return kindText
}

// number reports whether a value is written as a bare number.
func (k kind) number() bool { return k >= kindInteger && k <= kindSet }

// Select is the expression that reads a column as this package's text.
func Select(column schema.Column) string {
	name := conn.Quote(column.Name)
	switch k := kindOf(column); {
	case k == kindFloat && column.Type != "double":
		return name + "*1e0" // the column itself prints rounded; adding zero would lose the sign of -0
	case k == kindBit || k == kindSet || k == kindEnum:
		return "CAST(" + name + " AS UNSIGNED)" // adding zero would go through a double
	case k == kindDate || k == kindTime:
		return "CAST(" + name + " AS BINARY)" // so it reads alike in a prepared statement
	case k == kindYear || (k.number() && k != kindFloat && column.Zerofill()):
		return name + "+0"
	}
	return name
}

// Widens reports whether changing a column from one definition to the other keeps every value as it is.
func Widens(from, to schema.Column) bool {
	if (from.Nullable && !to.Nullable) || from.Expression != to.Expression || from.Charset != to.Charset || kindOf(from) != kindOf(to) {
		return false
	}
	switch k := kindOf(from); {
	case from.Type == to.Type:
		return true
	case k == kindInteger:
		return integerBits[to.DataType] >= integerBits[from.DataType] && from.Unsigned() == to.Unsigned()
	case k == kindDecimal:
		return to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale && from.Unsigned() == to.Unsigned()
	case k == kindText || k == kindBytes:
		padded := to.DataType == "binary" || (to.DataType == "char" && from.DataType != "char")
		return !padded && to.Length >= from.Length
	case k == kindDate || k == kindTime:
		return from.DataType == to.DataType && to.Scale >= from.Scale
	}
	return false
}

var integerBits = map[string]uint{"tinyint": 8, "smallint": 16, "mediumint": 24, "int": 32, "bigint": 64}
