package schema

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rowtally/rowtally/engine/conn"
)

// System reports whether the database belongs to the server itself.
func System(database string) bool {
	return slices.Contains([]string{"mysql", "sys", "information_schema", "performance_schema"}, database)
}

// Databases lists the databases that the account can see.
func Databases(ctx context.Context, db *conn.DB) ([]string, error) {
	rows, err := db.Records(ctx, "SHOW DATABASES")
	if err != nil {
		return nil, fmt.Errorf("list databases: %w", err)
	}
	databases := make([]string, len(rows))
	for i, row := range rows {
		databases[i] = row["database"]
	}
	return databases, nil
}

// List names the base tables of a database, in order.
func List(ctx context.Context, db *conn.DB, database string) ([]Name, error) {
	rows, err := db.Records(ctx, "SELECT table_name FROM information_schema.tables WHERE table_type='BASE TABLE' AND table_schema="+conn.Text(database))
	if err != nil {
		return nil, fmt.Errorf("list the tables of %s: %w", database, err)
	}
	tables := make([]Name, len(rows))
	for i, row := range rows {
		tables[i] = Name{database, row["table_name"]}
	}
	slices.SortFunc(tables, Name.Compare)
	return tables, nil
}

// LoadOne reads one definition; it is nil if there is no such base table.
func LoadOne(ctx context.Context, db *conn.DB, name Name) (*Table, error) {
	tables, err := Load(ctx, db, []Name{name})
	return tables[name], err
}

// Load reads the definitions of these tables. A name that is no base table is absent from the result.
func Load(ctx context.Context, db *conn.DB, names []Name) (map[Name]*Table, error) {
	byDatabase := map[string][]Name{}
	for _, name := range names {
		byDatabase[name.Database] = append(byDatabase[name.Database], name)
	}
	tables := make(map[Name]*Table, len(names))
	for database, wanted := range byDatabase {
		found, err := describe(ctx, db, wanted)
		if err != nil {
			return nil, fmt.Errorf("read the table definitions of %s: %w", database, err)
		}
		for _, name := range wanted {
			if table := found[name.On(db.Server).Table]; table != nil && table.Create != "" && len(table.Columns) > 0 {
				tables[name] = table
			}
		}
	}
	return tables, nil
}

// Unchanged reports whether the server still holds the table with this definition.
func (t *Table) Unchanged(ctx context.Context, db *conn.DB) (bool, error) {
	now := Table{Name: t.Name}
	err := now.readCreate(ctx, db)
	return now.Create == t.Create, err
}

func (t *Table) readCreate(ctx context.Context, db *conn.DB) error {
	rows, err := db.Records(ctx, "SHOW CREATE TABLE "+t.Name.SQL())
	if conn.Missing(err) {
		return nil
	}
	if err != nil {
		return err
	}
	t.setCreate(rows[0]["create table"])
	return nil
}

// describe reads tables of one database, by their name as the server stores it.
func describe(ctx context.Context, db *conn.DB, names []Name) (map[string]*Table, error) {
	database := names[0].On(db.Server).Database
	literals := make([]string, len(names))
	wanted := make(map[string]Name, len(names))
	for i, name := range names {
		stored := name.On(db.Server).Table
		literals[i], wanted[stored] = conn.Text(stored), name
	}
	where := " WHERE table_schema=" + conn.Text(database) + " AND table_name IN (" + strings.Join(literals, ",") + ")"
	rows, err := db.Records(ctx, "SELECT table_name, engine, table_collation, table_rows, data_length FROM information_schema.tables"+where+" AND table_type='BASE TABLE'")
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	tables := map[string]*Table{}
	for _, row := range rows {
		stored := Name{Table: row["table_name"]}.On(db.Server).Table
		if name, ok := wanted[stored]; ok {
			tables[stored] = &Table{
				Name: name, Engine: row["engine"], Collation: spell(row["table_collation"]),
				EstimatedRows: row.Int("table_rows"), DataBytes: row.Int("data_length"),
			}
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	read := func(view, order string, add func(*Table, conn.Record)) {
		group.Go(func() error {
			rows, err := db.Records(ctx, "SELECT * FROM information_schema."+view+where)
			slices.SortStableFunc(rows, func(a, b conn.Record) int { return cmp.Compare(a.Int(order), b.Int(order)) })
			for _, row := range rows {
				if table := tables[Name{Table: row["table_name"]}.On(db.Server).Table]; table != nil {
					add(table, row)
				}
			}
			return err
		})
	}
	read("columns", "ordinal_position", (*Table).addColumn)
	read("statistics", "seq_in_index", (*Table).addIndexPart)
	for _, table := range tables {
		group.Go(func() error { return table.readCreate(ctx, db) })
	}
	return tables, group.Wait()
}

func (t *Table) addColumn(row conn.Record) {
	column := Column{
		Name: row["column_name"], DataType: row["data_type"], Type: row["column_type"],
		Nullable: row["is_nullable"] == "YES",
		Charset:  spell(row["character_set_name"]), Collation: spell(row["collation_name"]),
		Length: row.Int("character_maximum_length"), Octets: row.Int("character_octet_length"),
		Precision: int(row.Int("numeric_precision")),
		Scale:     int(row.Int("numeric_scale") + row.Int("datetime_precision")),
		Extra:     strings.ToLower(row["extra"]), Expression: row["generation_expression"],
	}
	if value, ok := row["column_default"]; ok {
		column.Default = &value
	}
	t.Columns = append(t.Columns, column)
}

func (t *Table) addIndexPart(row conn.Record) {
	at := slices.IndexFunc(t.Indexes, func(i Index) bool { return i.Name == row["index_name"] })
	if at < 0 {
		index := Index{Name: row["index_name"], Unique: row.Int("non_unique") == 0, Type: row["index_type"], Hidden: row["is_visible"] == "NO"}
		if at = len(t.Indexes); index.Name == PrimaryName {
			at = 0
		}
		t.Indexes = slices.Insert(t.Indexes, at, index)
	}
	t.Indexes[at].Parts = append(t.Indexes[at].Parts, IndexPart{
		Column: row["column_name"], Expression: row["expression"],
		Prefix: int(row.Int("sub_part")), Descending: row["collation"] == "D",
	})
}

// spell gives a character set or collation the name that 5.7 uses, which 8.x accepts too.
func spell(name string) string { return strings.Replace(name, "utf8mb3", "utf8", 1) }
