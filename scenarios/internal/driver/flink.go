package driver

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/plan"
	"github.com/rowtally/rowtally/engine/schema"
)

// flinkJob writes the pairs as a Flink SQL script.
func flinkJob(pairs []*plan.Pair, source, target conn.Endpoint) string {
	var tables, inserts strings.Builder
	host, port, _ := net.SplitHostPort(source.Address)
	sourceOptions := []string{"connector", "mysql-cdc", "hostname", host, "port", port, "username", source.User, "password", string(source.Password)}
	if source.TLS != (conn.TLS{}) {
		sourceOptions = append(sourceOptions, "jdbc.properties.sslMode", sslMode(source.TLS))
	}
	targetQuery := ""
	if target.TLS != (conn.TLS{}) {
		targetQuery = "?sslMode=" + sslMode(target.TLS)
	}
	for i, pair := range pairs {
		var from, to, selected, sourceKey, sinkKey []string
		for _, link := range pair.Columns {
			if !link.Source.Generated() {
				selected = append(selected, link.Source.Name)
				from = append(from, conn.Quote(link.Source.Name)+" "+flinkType(link.Source))
				to = append(to, conn.Quote(link.Target)+" "+flinkType(link.Source))
			}
		}
		if keys := pair.Source.Identities(); len(keys) > 0 && keys[0].Name == schema.PrimaryName && keys[0].Whole() && !pair.Listed() {
			sourceKey = keys[0].Columns()
		}
		if sinkKey = pair.Route.Key; sinkKey == nil { // Flink refuses a sink with no key
			sinkKey = sourceKey
		}
		tables.WriteString(flinkTable(fmt.Sprint("source_", i), from, sourceKey, append(sourceOptions,
			"database-name", pair.Source.Name.Database, "table-name", regexp.QuoteMeta(pair.Source.Name.Table),
			"scan.incremental.snapshot.enabled", fmt.Sprint(sourceKey != nil))...))
		tables.WriteString(flinkTable(fmt.Sprint("sink_", i), to, sinkKey,
			"connector", "jdbc", "url", "jdbc:mysql://"+target.Address+"/"+pair.Route.Target.Database+targetQuery,
			"username", target.User, "password", string(target.Password), "table-name", pair.Route.Target.Table))
		fmt.Fprintf(&inserts, "INSERT INTO sink_%d SELECT %s FROM source_%[1]d;\n", i, conn.QuoteAll(selected))
	}
	return tables.String() + "EXECUTE STATEMENT SET BEGIN\n" + inserts.String() + "END;\n"
}

// sslMode keeps a link that asks for TLS encrypted. Java cannot read the PEM files, so they are left out.
func sslMode(t conn.TLS) string {
	return strings.ToUpper(strings.ReplaceAll(string(cmp.Or(t.Mode, conn.TLSRequired)), "-", "_"))
}

func flinkTable(name string, columns, key []string, options ...string) string {
	if key != nil {
		columns = append(columns, "PRIMARY KEY ("+conn.QuoteAll(key)+") NOT ENFORCED")
	}
	var with []string
	for i := 0; i < len(options); i += 2 {
		with = append(with, fmt.Sprintf("'%s' = '%s'", options[i], strings.ReplaceAll(options[i+1], "'", "''")))
	}
	return fmt.Sprintf("CREATE TABLE %s (\n  %s\n) WITH (\n  %s\n);\n\n", name, strings.Join(columns, ",\n  "), strings.Join(with, ",\n  "))
}

func flinkType(c schema.Column) string {
	switch c.DataType {
	case "tinyint", "smallint", "mediumint", "year":
		return "INT"
	case "int", "bigint":
		if c.DataType == "bigint" && c.Unsigned() {
			return "DECIMAL(20, 0)"
		} else if c.DataType == "bigint" || c.Unsigned() {
			return "BIGINT"
		}
		return "INT"
	case "decimal":
		if c.Precision <= 38 {
			return fmt.Sprintf("DECIMAL(%d, %d)", c.Precision, c.Scale)
		}
	case "float", "double", "date":
		return strings.ToUpper(c.DataType)
	case "time":
		return fmt.Sprintf("TIME(%d)", c.Scale)
	case "datetime", "timestamp":
		return fmt.Sprintf("TIMESTAMP(%d)", c.Scale)
	case "bit", "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob":
		return "BYTES"
	}
	return "STRING"
}
