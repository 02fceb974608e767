package schemadiff

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

var (
	displayWidth = regexp.MustCompile(`^(\w*int|year)\(\d+\)`)
	introducer   = regexp.MustCompile(`\b_[a-z][a-z0-9]+'`)
	// token is a string, or any other character that is neither a space nor a backtick.
	token          = regexp.MustCompile(`'(?:[^'\\]|\\.|'')*'|[^\s\x60]`)
	checkClause    = regexp.MustCompile("(?m)^\\s*CONSTRAINT `((?:[^`]|``)+)` CHECK (.*?),?$")
	partitionStart = regexp.MustCompile(`\n/\*!\d+ PARTITION BY `)
)

// respellings bring together how 5.7 and 8.x print tests of a plain operand, once spaces are gone.
var respellings = []struct {
	pattern *regexp.Regexp
	into    string
}{
	{regexp.MustCompile(`isnull\(([^()']+)\)`), "(${1}isnull)"},
	{regexp.MustCompile(`\(not\(([^()']+)\)\)`), "(0=$1)"},
	{regexp.MustCompile(`\(0<>([^()']+)\)`), "$1"},
}

// SameExpression reports whether two servers' spellings of an expression agree.
// 8.x adds character set introducers, and escapes the quotes.
func SameExpression(a, b string) bool { return expression(a) == expression(b) }

func expression(text string) string {
	if quote := strings.IndexByte(text, '\''); quote > 0 && text[quote-1] == '\\' {
		text = strings.NewReplacer(`\\`, `\`, `\'`, "'").Replace(text)
	}
	text = introducer.ReplaceAllString(text, "'")
	var plain strings.Builder
	for _, part := range token.FindAllString(strings.ReplaceAll(text, "utf8mb3", "utf8"), -1) {
		if part[0] != '\'' {
			part = strings.ToLower(part)
		}
		plain.WriteString(part)
	}
	text = plain.String()
	for _, rule := range respellings {
		text = rule.pattern.ReplaceAllString(text, rule.into)
	}
	return text
}

func columnType(c schema.Column) string {
	spelled := strings.Replace(c.Type, "geometrycollection", "geomcollection", 1)
	if c.Zerofill() && c.DataType != "year" {
		return spelled
	}
	return displayWidth.ReplaceAllString(spelled, "$1")
}

func nullability(c schema.Column) string {
	if c.Nullable {
		return "NULL"
	}
	return "NOT NULL"
}

func defaultValue(c schema.Column) string {
	if c.Default == nil {
		return "no default"
	}
	value := *c.Default
	if strings.HasSuffix(c.DataType, "binary") {
		// 8.x shows a binary default in hexadecimal, and 5.7 only as far as it is text.
		if digits, ok := strings.CutPrefix(value, "0x"); ok {
			if decoded, err := hex.DecodeString(digits); err == nil {
				value = string(decoded)
			}
		}
		value, _, _ = strings.Cut(strings.ToValidUTF8(value, "\x00"), "\x00")
	}
	if strings.Contains(c.Extra, "default_generated") && !strings.HasPrefix(value, "CURRENT_TIMESTAMP") {
		value = expression(value)
	}
	return fmt.Sprintf("the default %q", value)
}

func attributes(c schema.Column) string {
	return cmp.Or(strings.TrimSpace(strings.ToUpper(strings.Replace(c.Extra, "default_generated", "", 1))), "no attribute")
}

func indexes(table *schema.Table, rename func(string) string) (all []definition) {
	for _, index := range table.Indexes {
		kind := "KEY"
		switch {
		case index.Name == schema.PrimaryName:
			kind = "PRIMARY KEY"
		case index.Unique:
			kind = "UNIQUE KEY"
		case index.Type == "FULLTEXT" || index.Type == "SPATIAL":
			kind = index.Type + " KEY"
		}
		var parts []string
		for _, part := range index.Parts {
			text := cmp.Or(part.Expression, rename(part.Column))
			if part.Prefix > 0 && index.Type != "SPATIAL" {
				text += fmt.Sprintf("(%d)", part.Prefix)
			}
			if part.Descending {
				text += " DESC"
			}
			parts = append(parts, text)
		}
		text := kind + " (" + strings.Join(parts, ", ") + ")"
		if index.Hidden {
			text += " INVISIBLE"
		}
		all = append(all, definition{index.Name, text})
	}
	return all
}

func foreignKeys(table *schema.Table, rename func(string) string, move func(schema.Name) schema.Name) (all []definition) {
	for _, key := range table.ForeignKeys {
		columns := make([]string, len(key.Columns))
		for i, column := range key.Columns {
			columns[i] = rename(column)
		}
		all = append(all, definition{key.Name, fmt.Sprintf("(%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
			strings.Join(columns, ", "), move(key.Parent), strings.Join(key.ParentColumns, ", "), key.OnDelete, key.OnUpdate)})
	}
	return all
}

func checks(table *schema.Table) (all []definition) {
	for _, found := range checkClause.FindAllStringSubmatch(table.Create, -1) {
		all = append(all, definition{found[1], found[2]})
	}
	return all
}

// partitioning says how a table is partitioned, without the list of partitions, which jobs rotate.
func partitioning(table *schema.Table) string {
	at := partitionStart.FindStringIndex(table.Create)
	if at == nil {
		return "no partitions"
	}
	method, _, _ := strings.Cut(table.Create[at[1]:], "\n")
	return "partitions by " + expression(strings.TrimSuffix(method, "*/"))
}
