package compare

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/rowtally/rowtally/checker/internal/diff"
	"github.com/rowtally/rowtally/checker/internal/read"
	"github.com/rowtally/rowtally/checker/internal/row"
	"github.com/rowtally/rowtally/checker/result"
)

// fewRows is a range that costs less to read than to search by digests.
const fewRows = 64

// pushDown asks the servers for digests, and streams whatever they do not show to be equal.
func (s *scan) pushDown(ctx context.Context) error {
	// The salt disarms the known pairs of inputs that share an MD5.
	d := &digests{scan: s, salt: rand.Text()[:8]}
	if d.bounds.fits && len(d.table.Pairs) == 1 {
		if same, err := d.sameInOrder(ctx); err != nil || same {
			return err
		}
		if d.bounds.rows = max(d.Rows[0], d.Rows[1]); d.bounds.rows <= fewRows || d.table.Mode == result.Upsert {
			return d.stream(ctx)
		}
		d.doubted.Store(false) // the range may only have been larger than the statistics said
	}
	return d.narrow(ctx)
}

type digests struct {
	*scan
	salt string
	// doubted says that a digest may not cover all of its rows.
	doubted atomic.Bool
}

// ask runs a query for digests. Any warning casts doubt on them, since the one that matters may be among those unlisted.
func (d *digests) ask(ctx context.Context, side diff.Side, p *part, query string) ([][]row.Cell, error) {
	d.table.queries[side].Add(1)
	found, err := read.All(ctx, d.Readers[side], query)
	if err != nil && !errors.Is(err, read.ErrIncomplete) {
		return nil, readError(side, p, err)
	}
	if d.Readers[side].Warned() {
		d.doubted.Store(true)
	}
	return found, nil
}

// narrow streams the rows of the buckets that differ.
func (d *digests) narrow(ctx context.Context) error {
	digits := 2
	if rows := d.bounds.rows; rows < 2000 {
		digits = 1
	} else if rows > 200_000 {
		digits = 3
	}
	buckets, err := d.differingBuckets(ctx, digits)
	if err != nil || (len(buckets) == 0 && !d.doubted.Load()) {
		return err
	}
	// An upsert key's rows lie in any bucket.
	if d.doubted.Load() || d.table.Mode == result.Upsert || len(buckets) > 1<<(4*digits-1) {
		return d.stream(ctx)
	}
	d.only = func(p *part) string {
		return fmt.Sprintf("LEFT(%s,%d) IN ('%s')", d.rowDigest(p), digits, strings.Join(buckets, "','"))
	}
	counted := d.Rows
	err = d.stream(ctx)
	d.Rows, d.only = counted, nil
	return err
}

// spelling is an expression that is the same for two rows only if they are.
func (d *digests) spelling(p *part) string {
	arguments := []string{"'" + d.salt + "'"}
	for i, column := range d.table.Columns {
		arguments = append(arguments, column.Digest(p.defs[i]))
	}
	return "CONCAT_WS(','," + strings.Join(arguments, ",") + ")"
}

func (d *digests) rowDigest(p *part) string { return "MD5(" + d.spelling(p) + ")" }

// sameInOrder hashes each side's rows as one string, which is the cheapest
// digest. Equal rows that are stored in another order fail it, and go on to the buckets.
func (d *digests) sameInOrder(ctx context.Context) (bool, error) {
	var sums [2]string
	err := d.both(ctx, func(ctx context.Context, side diff.Side) error {
		p := d.table.sides[side][0]
		found, err := d.ask(ctx, side, p, "SELECT COUNT(*),MD5(GROUP_CONCAT("+d.spelling(p)+"))"+d.table.from(p, d.bounds))
		if err != nil {
			return err
		}
		sums[side] = found[0][1].Text()
		d.Rows[side], err = strconv.ParseInt(found[0][0].Text(), 10, 64)
		return err
	})
	if err == nil {
		err = d.Pace(ctx, int(d.Rows[diff.Source]))
	}
	// A server in FIPS mode gives zeros for every MD5.
	computed := !d.doubted.Load() && (d.Rows[0] == 0 || strings.Trim(sums[0], "0") != "")
	return err == nil && computed && d.Rows[0] == d.Rows[1] && sums[0] == sums[1], err
}

// bucketSums is the count of a bucket's rows, and the sums of each half of their digests.
type bucketSums [3]big.Int

// differingBuckets groups each side's rows by the first digits of their digests.
func (d *digests) differingBuckets(ctx context.Context, digits int) ([]string, error) {
	buckets := [2]map[string]*bucketSums{{}, {}}
	err := d.both(ctx, func(ctx context.Context, side diff.Side) error {
		d.Rows[side] = 0
		for _, p := range d.table.sides[side] {
			if err := d.addBuckets(ctx, side, p, digits, buckets[side]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	differing := maps.Clone(buckets[0])
	maps.Copy(differing, buckets[1])
	maps.DeleteFunc(differing, func(name string, _ *bucketSums) bool {
		a, b := buckets[0][name], buckets[1][name]
		return a != nil && b != nil && a[0].Cmp(&b[0]) == 0 && a[1].Cmp(&b[1]) == 0 && a[2].Cmp(&b[2]) == 0
	})
	return slices.Sorted(maps.Keys(differing)), d.Pace(ctx, int(d.Rows[diff.Source]))
}

func (d *digests) addBuckets(ctx context.Context, side diff.Side, p *part, digits int, into map[string]*bucketSums) error {
	found, err := d.ask(ctx, side, p, fmt.Sprintf("SELECT LEFT(h,%d),COUNT(*),"+
		"SUM(CAST(CONV(LEFT(h,16),16,10) AS UNSIGNED)),SUM(CAST(CONV(RIGHT(h,16),16,10) AS UNSIGNED))"+
		" FROM (SELECT CAST(%s AS BINARY(32)) h%s%s) digests GROUP BY 1", digits, d.rowDigest(p), d.table.from(p, d.bounds), d.keepDigests()))
	if err != nil {
		return err
	}
	for _, cells := range found {
		name := cells[0].Text()
		if into[name] == nil {
			into[name] = new(bucketSums)
		}
		for i := range into[name] {
			n, ok := new(big.Int).SetString(cells[1+i].Text(), 10)
			if !ok || n.Sign() == 0 { // a row too large to spell, or a server without MD5
				d.doubted.Store(true)
				return nil
			}
			into[name][i].Add(&into[name][i], n)
			if i == 0 {
				d.Rows[side] += n.Int64()
			}
		}
	}
	return nil
}

// keptRows is the most digests that a server is asked to keep in a temporary table.
const keptRows = 2_000_000

// keepDigests is a clause that makes the server compute each digest once, rather than three times.
func (d *digests) keepDigests() string {
	if d.bounds.rows > keptRows {
		return ""
	}
	return " LIMIT 18446744073709551615"
}
