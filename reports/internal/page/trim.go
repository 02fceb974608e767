package page

import "slices"

// Trimmed is the item with at most this many differing rows, in it and in each part.
func (i Item) Trimmed(rows int) Item {
	if len(i.Diffs) > rows {
		for _, d := range i.Diffs[rows:] {
			i.Unshown += d.Rows
		}
		i.Diffs = i.Diffs[:rows]
	}
	i.Parts = slices.Clone(i.Parts)
	for n, part := range i.Parts {
		i.Parts[n] = part.Trimmed(rows)
	}
	return i
}

// Trimmed is the page's items with about this many differing rows in all,
// shared evenly. Each keeps at least one.
func (p *Page) Trimmed(rows int) []Item {
	sharing := 0
	for _, item := range p.Items {
		sharing += min(1, len(item.Diffs)) + len(item.Parts)
	}
	items := make([]Item, len(p.Items))
	for n, item := range p.Items {
		items[n] = item.Trimmed(max(1, rows/max(1, sharing)))
	}
	return items
}
