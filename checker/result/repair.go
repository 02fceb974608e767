package result

// Repair is what it takes to make the target right, and what was done about it.
type Repair struct {
	// Verdict is that of After if the repair was applied, and otherwise that of Before.
	Verdict Verdict       `json:"verdict"`
	Before  Verification  `json:"before"`
	Tables  []TableRepair `json:"tables,omitempty"` // only those with something to write
	// Warnings name what the statements cannot mend, and what else they set off.
	Warnings []string      `json:"warnings,omitempty"`
	Applied  bool          `json:"applied"`
	After    *Verification `json:"after,omitempty"`
}

// TableRepair counts the rows to write in one target table.
type TableRepair struct {
	Target  string `json:"target"`
	Inserts int64  `json:"inserts"`
	Updates int64  `json:"updates"`
	Deletes int64  `json:"deletes"`
}
