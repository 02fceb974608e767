package conn

import (
	"maps"
	"slices"
	"strings"
)

// Settings are the session variables that every connection sets, with their values as SQL.
// A server's own defaults could cut results short, refuse statements or change their meaning.
func Settings() map[string]string {
	return map[string]string{
		"time_zone": "'+00:00'", "sql_mode": "'" + SQLMode + "'", "completion_type": "0",
		"sql_select_limit": "18446744073709551615", "sql_big_selects": "1", "max_execution_time": "0",
		"sql_safe_updates": "0", "sql_auto_is_null": "0", "sql_quote_show_create": "1",
	}
}

// poolSettings are those of a [DB], which reads all text as utf8mb4.
func poolSettings() map[string]string {
	settings := Settings()
	maps.Copy(settings, map[string]string{
		"autocommit": "1", "character_set_client": "utf8mb4", "character_set_results": "utf8mb4", "collation_connection": "utf8mb4_general_ci",
	})
	return settings
}

// sessionSettings is the statement that sets up a [Session].
func sessionSettings() string {
	assignments, settings := []string{"SET NAMES utf8mb4", "character_set_results=NULL", "autocommit=1"}, Settings()
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		assignments = append(assignments, name+"="+settings[name])
	}
	return strings.Join(assignments, ", ")
}
