package syncer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rowtally/rowtally/engine/conn"
	"github.com/rowtally/rowtally/engine/internal/apply"
	"github.com/rowtally/rowtally/engine/internal/ddl"
	"github.com/rowtally/rowtally/engine/schema"
	"github.com/rowtally/rowtally/engine/status"
)

// cascadeOf says which changes of a table the target's own foreign keys must carry further.
func (a *attempt) cascadeOf(t *table) (c apply.Cascade) {
	for _, key := range t.foreignKeys {
		c.Deleted = c.Deleted || key.OnDelete == schema.Cascade
		for _, name := range key.Columns {
			if key.OnDelete == schema.SetNull {
				c.Nulled = append(c.Nulled, t.plan.Source.Position(name))
			}
		}
	}
	for _, child := range a.tables.children[t.Source] {
		for _, key := range child.foreignKeys {
			if key.Parent != t.Source {
				continue
			}
			c.OnDelete = c.OnDelete || key.OnDelete != schema.Restrict
			for _, name := range key.ParentColumns {
				if at := t.plan.Source.Position(name); at >= 0 && key.OnUpdate != schema.Restrict {
					c.OnUpdate = append(c.OnUpdate, at)
				}
			}
		}
	}
	return c
}

// inCascade reports whether rows of the table are ever changed with foreign-key checks on.
func (a *attempt) inCascade(t *table) bool {
	return len(a.tables.cascadingInto(t)) > 0 || slices.ContainsFunc(t.foreignKeys, schema.ForeignKey.Cascades)
}

// checkCascades fails if a cascade that the source ran would set off one that only the target has.
func (a *attempt) checkCascades(t *table) error {
	for _, key := range t.plan.Target.ForeignKeys {
		if !key.Cascades() || !slices.ContainsFunc(a.tables.byTarget[key.Parent], a.inCascade) {
			continue
		}
		shared := slices.ContainsFunc(t.foreignKeys, func(own schema.ForeignKey) bool {
			return own.OnDelete == key.OnDelete && own.OnUpdate == key.OnUpdate && slices.EqualFunc(own.Columns, key.Columns, func(from, to string) bool {
				return t.plan.Link(to) != nil && strings.EqualFold(t.plan.Link(to).Source.Name, from)
			})
		})
		if !shared {
			return fmt.Errorf("%s: the target's foreign key %s cascades where the source's do not, and would change rows; drop it, then run again", t, key.Name)
		}
	}
	return nil
}

// errParentOutside is worth waiting out, since pt-online-schema-change leaves a child on its parent's old table for a while.
var errParentOutside = errors.New("its changes cascade from a table that the job does not select")

func (a *attempt) checkParents(pending []*table) error {
	for _, t := range pending {
		for _, key := range t.foreignKeys {
			if a.started && key.Cascades() && len(a.plan.Routes(key.Parent)) == 0 {
				return fmt.Errorf("%s: %w; select %s too", t.Source, errParentOutside, key.Parent)
			}
		}
	}
	return nil
}

// untieStale takes foreign keys off the target while a table's rows are stale,
// since they would hold up the cascades of others. Those of other tables come back once all are in step.
func (a *attempt) untieStale(ctx context.Context) error {
	for _, stale := range a.tables.where(func(t *table) bool { return t.Phase == status.Pending && t.Replace && t.plan.Target != nil }) {
		if a.rebuilds(stale) {
			if err := a.untie(ctx, stale, func(schema.ForeignKey) bool { return true }); err != nil {
				return err
			}
		}
		for _, child := range where(a.tables.children[stale.Source], func(t *table) bool { return t.Phase == status.Following && t.Created && a.inCascade(t) }) {
			toStale := func(key schema.ForeignKey) bool { return key.Parent == stale.Target }
			for _, key := range child.plan.Target.ForeignKeys {
				if clause := ddl.Constraint(child.plan.Target, key.Name); toStale(key) && !slices.Contains(child.Deferred, clause) {
					child.Deferred = append(child.Deferred, clause)
					a.save(child)
				}
			}
			if err := a.settle(ctx); err != nil {
				return err
			}
			if err := a.untie(ctx, child, toStale); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *attempt) untie(ctx context.Context, t *table, which func(schema.ForeignKey) bool) (err error) {
	var drops []string
	for _, key := range t.plan.Target.ForeignKeys {
		if which(key) {
			drops = append(drops, "DROP FOREIGN KEY "+conn.Quote(key.Name))
		}
	}
	if len(drops) == 0 {
		return nil
	}
	if err := a.run.Session.Exec(ctx, "ALTER TABLE "+t.Target.SQL()+" "+strings.Join(drops, ", ")); err != nil {
		return fmt.Errorf("drop the foreign keys of %s: %w", t.Target, err)
	}
	t.plan.Target, err = schema.LoadOne(ctx, a.plan.Target, t.Target)
	return err
}
