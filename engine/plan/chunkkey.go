package plan

import (
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/schema"
)

// chunkable lists the types whose comparison with a literal follows their index order.
var chunkable = []string{
	"tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year",
	"date", "datetime", "timestamp", "char", "varchar", "binary", "varbinary",
}

// ChunkKey is the source index that the copy walks, cut to the leading columns
// that it can split on. It has no parts if the table is copied in one piece.
func (p *Pair) ChunkKey() schema.Index {
	if !p.Source.Transactional() {
		return schema.Index{}
	}
	candidates := append(p.Source.Identities(), p.Source.Indexes...)
	if p.Upsert() && len(p.Source.Identities()) == 0 {
		// The last row in scan order wins, and without an identity the table's own order is that of arrival.
		return schema.Index{}
	}
	if wanted := p.Route.Snapshot.ChunkKey; wanted != "" && !p.Upsert() {
		if i := slices.IndexFunc(candidates, func(index schema.Index) bool { return strings.EqualFold(index.Parts[0].Column, wanted) }); i >= 0 {
			candidates = slices.Insert(candidates, 0, candidates[i])
		}
	}
	for _, index := range candidates {
		usable := 0
		for usable < len(index.Parts) && p.splitsOn(index.Parts[usable]) {
			usable++
		}
		if usable > 0 && index.Type == "BTREE" && !index.Hidden {
			index.Unique = index.Unique && usable == len(index.Parts)
			index.Parts = index.Parts[:usable]
			return index
		}
	}
	return schema.Index{}
}

func (p *Pair) splitsOn(part schema.IndexPart) bool {
	if part.Column == "" || part.Prefix > 0 || part.Descending {
		return false
	}
	column := p.Source.Column(part.Column)
	return !column.Virtual() && slices.Contains(chunkable, column.DataType)
}
